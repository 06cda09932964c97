#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

/// A plane in the LiDAR's frame, which is level only if the LiDAR is.
struct Ground {
  /// Its z below the LiDAR.
  double height = 0;
  /// The rise of z for each metre of x and y. Its own z is 0.
  Vec3d slope{};

  double under(Vec3d point) const { return height + dot(slope, point); }
};

/// The plane through the ground around the sensor. Nothing if no point lies below it there.
std::optional<Ground> groundInSweep(const Cloud& sweep);

}  // namespace voxelscope
