#include "kernels/normals/tuned.hpp"

namespace voxelscope::gpu {
namespace {

class TunedPipeline final : public Pipeline {
public:
  TunedPipeline(std::size_t bitmapBytes, unsigned blocks) : m_bitmap(makeBitmapRoute(bitmapBytes, blocks)) {}

  bool usesMappedMemory() const override { return true; }

  PipelineOutcome run(const PipelineJob& job) override {
    if (BitmapRoute::suits(job.settings)) {
      if (const auto outcome = m_bitmap->run(job)) return *outcome;
    } else if (job.settings.method != Method::Radius && !job.settings.keepsPoints) {
      if (const auto voxels = m_bitmap->formVoxels(job)) {
        if (voxels->count > 0) m_sort->fitByTree(job, *voxels);
        return {voxels->count, "bitmap and rank, then a tree"};
      }
    } else if (job.mappedPoints != nullptr) {
      copyAsync(job.points, job.mappedPoints, job.pointCount, job.timeline.stream());
    }
    return m_sort->run(job);
  }

private:
  std::unique_ptr<BitmapRoute> m_bitmap;
  std::unique_ptr<SortRoute> m_sort = makeSortRoute();
};

}  // namespace

std::unique_ptr<Pipeline> makeTunedPipeline(std::size_t bitmapBytes, unsigned blocks) {
  return std::make_unique<TunedPipeline>(bitmapBytes, blocks);
}

}  // namespace voxelscope::gpu
