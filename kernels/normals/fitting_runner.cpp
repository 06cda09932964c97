#include "kernels/normals/pipeline.hpp"

namespace voxelscope::gpu {
namespace {

/// How much memory a cloud needs depends on its voxels, so only trying can tell.
class FittingRunner final : public NormalsRunner {
public:
  explicit FittingRunner(CloudPtr cloud) : m_cloud(std::move(cloud)) {}

  bool take(const CloudPtr& cloud) override {
    m_cloud = cloud;
    if (m_runner && !m_runner->take(cloud)) forgetTiles();
    return true;
  }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    if (m_tiledFor != settings) {
      try {
        return inOnePiece().run(settings, task);
      } catch (const OutOfMemory&) {
        m_runner.reset();
      }
      m_runner = prepareTiledRunner(m_cloud);
      m_tiledFor = settings;
    }
    return m_runner->run(settings, task);
  }

  NormalsResultPtr result(const Task& task) override { return m_runner->result(task); }

  GpuPasses* gpuPasses() override { return m_runner ? m_runner->gpuPasses() : nullptr; }
  InPlaceNormals* inPlace() override { return inOnePiece().inPlace(); }
  Orienter* orienter() override { return m_runner ? m_runner->orienter() : nullptr; }

private:
  void forgetTiles() {
    m_runner.reset();
    m_tiledFor.reset();
  }

  NormalsRunner& inOnePiece() {
    if (m_tiledFor) forgetTiles();
    if (!m_runner) m_runner = prepareRunner(m_cloud, makeTunedPipeline());
    return *m_runner;
  }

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
