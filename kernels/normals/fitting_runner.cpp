#include "kernels/normals/pipeline.hpp"

namespace voxelscope::gpu {
namespace {

/// How much memory a cloud needs depends on its voxels, so only trying can tell.
class FittingRunner final : public NormalsRunner {
public:
  explicit FittingRunner(CloudPtr cloud) : m_cloud(std::move(cloud)) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    if (m_tiledFor != settings) {
      try {
        if (std::exchange(m_tiledFor, std::nullopt)) m_runner.reset();
        if (!m_runner) m_runner = prepareRunner(m_cloud, makeTunedPipeline());
        return m_runner->run(settings, task);
      } catch (const OutOfMemory&) {
        m_runner.reset();
      }
      m_runner = prepareTiledRunner(m_cloud);
      m_tiledFor = settings;
    }
    return m_runner->run(settings, task);
  }

  NormalsResultPtr result(const Task& task) override { return m_runner->result(task); }

  GpuPasses* gpuPasses() override {
    if (!m_runner) m_runner = prepareRunner(m_cloud, makeTunedPipeline());
    return m_runner->gpuPasses();
  }

private:
  CloudPtr m_cloud;
  std::unique_ptr<NormalsRunner> m_runner;
  /// The settings that did not fit in one piece.
  std::optional<NormalsSettings> m_tiledFor;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareFittingRunner(CloudPtr cloud) {
  return std::make_unique<FittingRunner>(std::move(cloud));
}

}  // namespace voxelscope::gpu
