#pragma once

#include <vector>

namespace voxelscope {

/// Percentiles interpolate between the two nearest values, as NumPy's do. With no values, all but `count` are
/// NaN.
struct Statistics {
  std::size_t count;
  double mean;
  double min;
  double p25;
  double median;
  double p75;
  double p95;
  double p99;
  double max;

  /// The interquartile range as a share of the median.
  double spread() const { return median > 0 ? (p75 - p25) / median : 0; }
};

Statistics summarise(std::vector<double> values);

}  // namespace voxelscope
