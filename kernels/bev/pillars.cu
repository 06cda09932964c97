#include "core/bev/pillar.hpp"
#include "kernels/bev/pipeline.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

/// A scanner puts runs of points in one cell, so a warp sums each run and only its last lane uses atomics.
__global__ void sumPoints(const Vec3f* points, const float* intensities, std::uint32_t count, Vec3d origin,
                          BevGrid grid, PillarSums* sums) {
  const std::uint32_t i = min(threadIndex(), count - 1);
  const Vec3d position = origin + points[i].as<double>();
  const std::uint32_t cell = threadIndex() < count ? grid.cellOf(position) : BevGrid::kOutside;
  PillarSums run = cell != BevGrid::kOutside
                       ? PillarSums::of(position - grid.pointIn(cell, 0.5, grid.zMin), intensities[i])
                       : PillarSums{};

  const bool last = __shfl_down_sync(kAllLanes, cell, 1) != cell || laneIndex() == kWarp - 1;
  const unsigned lanesBelow =
      laneIndex() - (kWarp - __clz(__ballot_sync(kAllLanes, last) & ((1U << laneIndex()) - 1)));
  for (unsigned step = 1; __any_sync(kAllLanes, lanesBelow >= step); step *= 2) {
    PillarSums below;
    for (int term = 0; term < PillarSums::kTerms; ++term)
      below.terms[term] = __shfl_up_sync(kAllLanes, run.terms[term], step);
    below.top = __shfl_up_sync(kAllLanes, run.top, step);
    if (lanesBelow >= step) run.add(below);
  }
  if (!last || cell == BevGrid::kOutside) return;
  for (int term = 0; term < PillarSums::kTerms; ++term) atomicAdd(&sums[cell].terms[term], run.terms[term]);
  // Doubles that are not negative sort as their bits do.
  atomicMax(reinterpret_cast<long long*>(&sums[cell].top), __double_as_longlong(run.top));
}

__global__ void finishPillars(BevGrid grid, const PillarSums* sums, float* map, std::uint32_t* counts) {
  if (threadIndex() < grid.cells()) counts[threadIndex()] = finishPillar(grid, sums, threadIndex(), map);
}

class PillarPipeline final : public BevPipeline {
public:
  explicit PillarPipeline(const BevJob& job) : m_grid(job.settings.grid()) {}

  void run(const DeviceFrame& frame, Timeline& timeline) override {
    const cudaStream_t stream = timeline.stream();
    const auto count = static_cast<std::uint32_t>(frame.job.rig->sweep->points.size());
    timeline.beginStage("sum");
    CUDA_CALL(
        cudaMemsetAsync(m_sums.reserve(m_grid.cells()), 0, m_grid.cells() * sizeof(PillarSums), stream));
    launch(sumPoints, count, stream, reinterpret_cast<const Vec3f*>(frame.input), frame.weights, count,
           frame.job.rig->sweep->origin, m_grid, m_sums.data());
    timeline.endStage();
    timeline.beginStage("pillars");
    launch(finishPillars, m_grid.cells(), stream, m_grid, m_sums.data(), frame.map, frame.counts);
    timeline.endStage();
  }

  std::size_t memoryBytes() const override { return m_sums.bytes(); }
  const char* route() const override { return "sums by atomics, then a thread a cell"; }

private:
  BevGrid m_grid;
  Array<PillarSums> m_sums;
};

}  // namespace

std::unique_ptr<BevPipeline> makePillarPipeline(const BevJob& job) {
  return std::make_unique<PillarPipeline>(job);
}

}  // namespace voxelscope::gpu
