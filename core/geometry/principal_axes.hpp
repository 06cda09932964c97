#pragma once

#include "core/geometry/plane_fit.hpp"

#include <array>
#include <span>

namespace voxelscope {

/// A covariance taken apart in float64, from the least variance to the most.
struct PrincipalAxes {
  Vec3d mean{};
  std::array<double, 3> variances{};
  std::array<Vec3d, 3> axes{};
};

void addOuterProduct(Symmetric3<double>& sum, Vec3d v);

/// A covariance holds no mean, so the result's is zero.
PrincipalAxes principalAxes(const Symmetric3<double>& covariance);

/// There must be at least one point.
PrincipalAxes principalAxes(std::span<const Vec3d> points);

}  // namespace voxelscope
