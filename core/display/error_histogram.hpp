#pragma once

#include "core/compare/comparison.hpp"
#include "core/display/colour_scale.hpp"

namespace voxelscope {

/// Logarithmic, from about what float32 normals can resolve. It ends at 90 degrees, or if `fitted` at the
/// power of ten above the largest angle.
ColourScale errorScale(const Comparison& comparison, bool fitted);

/// Equal steps along a colour scale. The first bin also holds all that is below it.
struct Histogram {
  ColourScale scale;
  std::vector<std::size_t> counts;
};

Histogram errorHistogram(const Comparison& comparison, const ColourScale& scale);

}  // namespace voxelscope
