#include "core/timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxelscope {

Statistics summarise(std::vector<double> values) {
  if (values.empty()) return {0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  // Asked for in ascending order, each percentile needs to partition only what lies above the last.
  auto unsettled = values.begin();
  const auto percentile = [&](double share) {
    const double rank = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(unsettled, below, values.end());
    unsettled = below;
    const double fraction = rank - std::floor(rank);
    return fraction == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
  };
  return {values.size(),    mean,
          percentile(0),    percentile(0.25),
          percentile(0.5),  percentile(0.75),
          percentile(0.95), percentile(0.99),
          percentile(1)};
}

}  // namespace voxelscope
