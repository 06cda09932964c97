#include "core/normals/tiling/tiled_runner.hpp"

#include "core/base/parallel.hpp"
#include "core/normals/tiling/tiled_run.hpp"

namespace voxelscope {
namespace {

/// Gives each tile to a backend as a cloud of its own.
class BackendWorker final : public TileWorker {
public:
  BackendWorker(const PrepareRunner& prepare, const Cloud& whole, int threads)
      : m_prepare(prepare), m_whole(whole), m_threads(threads) {}

  Outcome compute(const NormalsSettings& settings, const NormalsRules&, const Task& task) override {
    m_result.reset();
    // Given centroids get wider sums once there are many, and every tile must choose as the whole would.
    if (settings.keepsPoints)
      points.resize(std::max(points.size(), std::min(m_whole.points.size(), Neighbourhood::kMostNarrow)),
                    {NAN, NAN, NAN});
    const auto cloud = std::make_shared<Cloud>();
    cloud->origin = m_whole.origin;
    cloud->viewpoint = m_whole.viewpoint;
    cloud->finitePoints = points.size();
    cloud->points = std::exchange(points, {});

    const auto runner = m_prepare(cloud, m_threads);
    Lap lap = runner->run(settings, task);
    m_result = runner->result(task);
    return {std::move(lap), m_result->voxels};
  }

private:
  const PrepareRunner& m_prepare;
  const Cloud& m_whole;
  int m_threads;
  NormalsResultPtr m_result;
};

class TiledRunner final : public NormalsRunner {
public:
  TiledRunner(PrepareRunner prepareTile, CloudPtr cloud, int threads, std::size_t tilePoints)
      : m_prepareTile(std::move(prepareTile)),
        m_cloud(std::move(cloud)),
        m_threads(threads),
        m_limit(threads),
        m_tilePoints(tilePoints),
        m_run(m_cloud) {}

  bool take(const CloudPtr& cloud) override { return cloud == m_cloud; }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    BackendWorker worker(m_prepareTile, *m_cloud, m_threads);
    Lap lap;
    m_limit.run([&] { lap = m_run.run(settings, m_tilePoints, std::array<TileWorker*, 1>{&worker}, task); });
    return lap;
  }

  NormalsResultPtr result(const Task&) override { return m_run.result(); }

private:
  PrepareRunner m_prepareTile;
  CloudPtr m_cloud;
  int m_threads;
  ThreadLimit m_limit;
  std::size_t m_tilePoints;
  TiledRun m_run;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareTiled(PrepareRunner prepareTile, CloudPtr cloud, int threads,
                                            std::size_t tilePoints) {
  return std::make_unique<TiledRunner>(std::move(prepareTile), std::move(cloud), threads, tilePoints);
}

}  // namespace voxelscope
