#include "core/normals/cpu/cpu_runner.hpp"

#include "core/normals/cpu/brick_grid.hpp"
#include "core/normals/cpu/voxeliser.hpp"

namespace voxelscope {
namespace {

class CpuRunner final : public NormalsRunner {
public:
  CpuRunner(CloudPtr cloud, int threads) : m_cloud(std::move(cloud)), m_threads(threads) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    Stopwatch watch;
    const NormalsRules rules(settings, m_cloud->origin, m_cloud->viewpoint);
    m_settings = settings;
    m_threads.run([&] {
      m_voxeliser.sumPoints(m_cloud->points, rules.lattice, task);
      watch.endStage("sum");
      m_voxeliser.sortSums();
      watch.endStage("sort");
      task.throwIfCancelled();
      m_voxeliser.writeVoxels(rules.lattice, m_voxels);
      watch.endStage("centroids");
      m_grid.build(m_voxels, rules.bricks);
      watch.endStage("index");
      estimateNormals(m_voxels, m_grid, rules.neighbourhood, task);
    });
    watch.endStage("normals");
    return watch.lap();
  }

  NormalsResultPtr result(const Task&) override { return makeResult(*m_cloud, m_settings, m_voxels); }

private:
  CloudPtr m_cloud;
  ThreadLimit m_threads;
  Voxeliser m_voxeliser;
  BrickGrid m_grid;
  NormalsSettings m_settings;
  Buffer<Voxel> m_voxels;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareCpu(CloudPtr cloud, int threads) {
  return std::make_unique<CpuRunner>(std::move(cloud), threads);
}

}  // namespace voxelscope
