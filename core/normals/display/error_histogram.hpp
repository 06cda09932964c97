#pragma once

#include "core/display/colour_scale.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/display/choices.hpp"

namespace voxelscope {

/// Logarithmic, from about what float32 normals can resolve to 90 degrees. If `fitted`, its ends are the
/// powers of ten below the bulk of the angles and above the largest.
ColourScale errorScale(const Comparison& comparison, bool fitted);

/// Equal steps along a colour scale. The first bin also holds all that is below it.
struct Histogram {
  ColourScale scale;
  std::vector<std::size_t> counts;

  std::size_t tallest() const;
  /// From 0 to 1, on a log axis that starts at half a voxel, so that a single one shows beside a million.
  double heightOf(std::size_t count) const;
  /// The angles that fall in these bins, and the reverse.
  AngleRange rangeOf(std::size_t firstBin, std::size_t lastBin) const;
  bool overlaps(std::size_t bin, AngleRange range) const;
};

/// "from 1° to 10°".
std::string rangeText(AngleRange range);

Histogram errorHistogram(const Comparison& comparison, const ColourScale& scale);

/// These are for the estimated error.
ColourScale estimateScale();
Histogram estimateHistogram(const NormalsResult& result);

}  // namespace voxelscope
