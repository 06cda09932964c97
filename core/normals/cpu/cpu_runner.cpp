#include "core/normals/cpu/cpu_runner.hpp"

#include "core/normals/cpu/estimator.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/tiling/tiled_runner.hpp"

namespace voxelscope {
namespace {

class CpuRunner final : public NormalsRunner {
public:
  CpuRunner(CloudPtr cloud, int threads) : m_cloud(std::move(cloud)), m_threads(threads) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    Stopwatch watch;
    const NormalsRules rules(settings, *m_cloud);
    m_settings = settings;
    m_threads.run([&] {
      formVoxels(rules.lattice, watch, task);
      m_estimator.index(m_voxels, settings, rules);
      watch.endStage("index");
      m_estimator.estimate(m_voxels, settings, rules, task);
    });
    watch.endStage("normals");
    return watch.lap();
  }

  NormalsResultPtr result(const Task&) override { return makeResult(*m_cloud, m_settings, m_voxels); }

private:
  void formVoxels(const Lattice& lattice, Stopwatch& watch, const Task& task) {
    if (m_settings.keepsPoints) {
      m_voxels = voxelForEachPoint(m_cloud->points, lattice);
      return watch.endStage("sort");
    }
    m_voxeliser.sumPoints(m_cloud->points, lattice, task);
    watch.endStage("sum");
    m_voxeliser.sortSums();
    watch.endStage("sort");
    task.throwIfCancelled();
    m_voxeliser.writeVoxels(lattice, m_voxels);
    watch.endStage("centroids");
  }

  CloudPtr m_cloud;
  ThreadLimit m_threads;
  Voxeliser m_voxeliser;
  CpuEstimator m_estimator;
  NormalsSettings m_settings;
  Buffer<Voxel> m_voxels;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareCpu(CloudPtr cloud, int threads) {
  // Shuffled points need up to 60 bytes of scratch space each, so a large cloud goes in tiles.
  constexpr std::size_t kMostInOnePiece = 32'000'000;
  constexpr std::size_t kTilePoints = 8'000'000;
  const auto inOnePiece = [](CloudPtr points, int count) {
    return std::make_unique<CpuRunner>(std::move(points), count);
  };
  if (cloud->points.size() <= kMostInOnePiece) return inOnePiece(std::move(cloud), threads);
  return prepareTiled(inOnePiece, std::move(cloud), threads, kTilePoints);
}

}  // namespace voxelscope
