#include "core/base/parallel.hpp"
#include "core/bev/explain/explain.hpp"

#include <atomic>

namespace voxelscope {
namespace {

using Verdict = BevDifference::Verdict;

/// Some steps of float32 at this distance from the origin, along each axis.
std::array<Vec3d, 6> slipsAt(double distance) {
  const double slip = 6e-7 * (distance + 10);
  return {{{slip, 0, 0}, {-slip, 0, 0}, {0, slip, 0}, {0, -slip, 0}, {0, 0, slip}, {0, 0, -slip}}};
}

double largestFinite(const Tensor& tensor) {
  float largest = 0;
  for (const float value : tensor.values)
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  return largest;
}

/// The most that one sample can change a cell by. It may take the place of one with the other sign.
double reachOfOneSample(const BevJob& job) {
  return 2 * largestFinite(*job.features) * (job.weights ? largestFinite(*job.weights) : 1);
}

}  // namespace

void excuseBorders(BevDifference& difference, const BevJob& job) {
  // So many are no accident, as when a camera without any tilt puts its samples on every border.
  constexpr double kMostExcused = 0.1;
  const BevGrid grid = job.settings.grid();
  if (difference.agrees() || difference.offShare() > kMostExcused || !job.features ||
      grid.cells() != difference.verdicts.size())
    return;
  std::vector<std::atomic<std::uint32_t>> doubtful(grid.cells());
  const std::array<Vec3d, 6> slips = slipsAt(job.settings.reach());
  const FeatureShape shape = job.shape();
  const std::vector<double> depths = job.settings.depthSamples();
  const auto markSamples = [&](std::size_t pixel) {
    const Vec3d ray = job.rayOf(static_cast<std::uint32_t>(pixel));
    for (const double depth : depths) {
      const Vec3d sample = sampleAt(job.rig->cameras[pixel / shape.perCamera()].optics.toLidar, ray, depth);
      const Vec3d all = slips[0] + slips[2] + slips[4];
      if (grid.cellOf(sample - all) == grid.cellOf(sample + all)) continue;
      for (const Vec3d slip : slips) {
        if (const std::uint32_t cell = grid.cellOf(sample + slip); cell != BevGrid::kOutside)
          ++doubtful[cell];
      }
    }
  };
  if (job.settings.lifts()) parallelForItems(shape.pixels(), markSamples, 256);
  const VoxelLookup lookup(job);
  const double reach = reachOfOneSample(job);
  for (std::uint32_t cell = 0; cell < grid.cells(); ++cell) {
    if (difference.verdicts[cell] != Verdict::Off || !std::isfinite(difference.byCell[cell])) continue;
    for (std::uint32_t level = 0; !job.settings.lifts() && level < job.levels(); ++level) {
      if (std::ranges::any_of(slips,
                              [&](Vec3d slip) { return lookup(level, cell, slip) != lookup(level, cell); }))
        ++doubtful[cell];
    }
    if (difference.byCell[cell] <= doubtful[cell] * reach) difference.verdicts[cell] = Verdict::OnBorder;
  }
}

}  // namespace voxelscope
