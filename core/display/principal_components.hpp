#pragma once

#include "core/map/map.hpp"

#include <span>

namespace voxelscope {

struct PrincipalComponents {
  /// Each component has a score for each cell of the grid. All are 0 for a component that the channels do not
  /// have.
  std::array<std::vector<float>, 3> scores;
  std::array<double, 3> varianceShares{};
};

/// Finds the channels' components over an even sample of those `cells` that are finite. Each component's
/// largest loading is positive, so that colours hold still from one run to the next.
PrincipalComponents principalComponents(const BevMap& map, std::span<const std::uint32_t> cells);

}  // namespace voxelscope
