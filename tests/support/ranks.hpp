#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace voxelscope::test {

/// Spearman's, for values with few ties. Equal values share the middle of their ranks.
inline double rankCorrelation(const std::vector<std::array<double, 2>>& pairs) {
  std::array<std::vector<double>, 2> sorted;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& pair : pairs) sorted.at(side).push_back(pair.at(side));
    std::ranges::sort(sorted.at(side));
  }
  double squares = 0;
  for (const auto& pair : pairs) {
    const auto rank = [&](std::size_t side) {
      const std::vector<double>& all = sorted.at(side);
      const auto equal = std::equal_range(all.begin(), all.end(), pair.at(side));
      return static_cast<double>((equal.first - all.begin()) + (equal.second - all.begin())) / 2;
    };
    squares += std::pow(rank(0) - rank(1), 2);
  }
  const auto count = static_cast<double>(pairs.size());
  return 1 - 6 * squares / (count * (count * count - 1));
}

}  // namespace voxelscope::test
