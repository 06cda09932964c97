#include "core/normals/cpu/cpu_runner.hpp"

#include "core/base/recycler.hpp"
#include "core/normals/cpu/fitter.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/tiling/tiled_runner.hpp"

namespace voxelscope {
namespace {

// Shuffled points need up to 60 bytes of scratch space each, so a larger cloud goes in tiles.
constexpr std::size_t kMostInOnePiece = 32'000'000;
constexpr std::size_t kTilePoints = 8'000'000;

class CpuRunner final : public NormalsRunner {
public:
  CpuRunner(CloudPtr cloud, int threads) : m_cloud(std::move(cloud)), m_threads(threads) {}

  bool take(const CloudPtr& cloud) override {
    if (cloud->points.size() > kMostInOnePiece) return false;
    m_cloud = cloud;
    return true;
  }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    Stopwatch watch;
    const NormalsRules rules(settings, *m_cloud);
    NormalsResult& result = m_results.next([] { return NormalsResult(); });
    m_threads.run([&] {
      formVoxels(settings, rules.lattice, result.voxels, watch, task);
      m_fitter.index(result.voxels, settings, rules);
      watch.endStage("index");
      m_fitter.estimate(result.voxels, settings, rules, task);
      completeResult(result, *m_cloud, settings, tallyVoxels(result.voxels));
    });
    watch.endStage("normals");
    return watch.lap();
  }

  NormalsResultPtr result(const Task&) override { return m_results.last(); }

private:
  void formVoxels(const NormalsSettings& settings, const Lattice& lattice, Buffer<Voxel>& voxels,
                  Stopwatch& watch, const Task& task) {
    if (settings.keepsPoints) {
      voxels = voxelForEachPoint(m_cloud->points, lattice);
      return watch.endStage("sort");
    }
    m_voxeliser.sumPoints(m_cloud->points, lattice, task);
    watch.endStage("sum");
    m_voxeliser.sortSums();
    watch.endStage("sort");
    task.throwIfCancelled();
    m_voxeliser.writeVoxels(lattice, voxels);
    watch.endStage("centroids");
  }

  CloudPtr m_cloud;
  ThreadLimit m_threads;
  Voxeliser m_voxeliser;
  CpuFitter m_fitter;
  Recycler<NormalsResult> m_results;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareCpu(CloudPtr cloud, int threads) {
  const auto inOnePiece = [](CloudPtr points, int count) {
    return std::make_unique<CpuRunner>(std::move(points), count);
  };
  if (cloud->points.size() <= kMostInOnePiece) return inOnePiece(std::move(cloud), threads);
  return prepareTiled(inOnePiece, std::move(cloud), threads, kTilePoints);
}

}  // namespace voxelscope
