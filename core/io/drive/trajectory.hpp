#pragma once

#include "core/geometry/pose.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

/// A file's poses, each from the sensor's frame to the map's.
struct Trajectory {
  std::vector<Pose> poses;
  /// In seconds, rising, one for each pose. It is empty if the file has none.
  std::vector<double> times = {};
  /// They were matrices, as KITTI's are, and not quaternions.
  bool fromMatrices = false;

  /// Between the two poses around that time. Nothing outside them all, or in a long gap.
  std::optional<Pose> at(double seconds) const;
};

/// A pose in each row: a matrix of 3 x 4 or 4 x 4, or x y z qx qy qz qw, either with a time before it. Or 4 x
/// 4 matrices, one under another. Throws Error with the cause.
Trajectory parseTrajectory(std::string_view bytes);

/// The same, naming the file.
Trajectory openTrajectory(const std::string& path);

/// A time since 1970 in seconds, or in thousandths of them down to nanoseconds, as seconds.
double asSeconds(double time);

}  // namespace voxelscope
