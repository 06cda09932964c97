#include "core/display/error_histogram.hpp"

#include <algorithm>

namespace voxelscope {

ColourScale errorScale(const Comparison& comparison, bool fitted) {
  const double largest = comparison.all.count > 0 ? std::max(comparison.all.max, 1e-3) : 90;
  const double top = fitted ? std::min(90.0, std::pow(10, std::ceil(std::log10(largest)))) : 90;
  return {.map = ColourMap::Plasma,
          .min = 1e-6,
          .max = top,
          .logarithmic = true,
          .unit = "°",
          .clippedBelow = true};
}

Histogram errorHistogram(const Comparison& comparison, const ColourScale& scale) {
  constexpr std::size_t kBins = 48;
  Histogram histogram{scale, std::vector<std::size_t>(kBins)};
  for (const VoxelComparison& voxel : comparison.voxels) {
    if (!std::isnan(voxel.angle))
      ++histogram.counts[std::min(kBins - 1, static_cast<std::size_t>(scale.position(voxel.angle) * kBins))];
  }
  return histogram;
}

}  // namespace voxelscope
