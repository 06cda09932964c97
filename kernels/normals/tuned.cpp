#include "kernels/normals/tuned.hpp"

namespace voxelscope::gpu {
namespace {

class TunedPipeline final : public Pipeline {
public:
  explicit TunedPipeline(std::size_t bitmapBytes) : m_bitmap(makeBitmapRoute(bitmapBytes)) {}

  bool usesMappedMemory() const override { return true; }

  PipelineOutcome run(const PipelineJob& job) override {
    if (BitmapRoute::suits(job.settings)) {
      if (const auto outcome = m_bitmap->run(job)) return *outcome;
    } else if (job.mappedPoints != nullptr) {
      copyAsync(job.points, job.mappedPoints, job.pointCount, job.timeline.stream());
    }
    return m_sort->run(job);
  }

private:
  std::unique_ptr<BitmapRoute> m_bitmap;
  std::unique_ptr<Pipeline> m_sort = makeSortRoute();
};

}  // namespace

std::unique_ptr<Pipeline> makeTunedPipeline(std::size_t bitmapBytes) {
  return std::make_unique<TunedPipeline>(bitmapBytes);
}

}  // namespace voxelscope::gpu
