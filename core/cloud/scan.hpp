#pragma once

#include "core/geometry/vec3.hpp"

#include <array>
#include <cstddef>

namespace voxelscope {

/// What a file says of where its points were seen from.
enum class SensorClue {
  None,
  /// The file gives the sensor's position outright.
  Viewpoint,
  /// The file gives each scan's pose, which some programs use for a mere offset.
  Pose,
  // The rest imply a sensor at the origin.
  SweepFormat,
  Organized,
  MissingReturns,
};

/// A run of a cloud's points that one sensor may have seen from one place.
struct Scan {
  std::size_t first = 0;
  std::size_t count = 0;
  Vec3d sensor{};
  SensorClue clue = SensorClue::None;
};

/// A unit quaternion.
struct Rotation {
  double w = 1;
  Vec3d axis{};

  /// Makes a rotation from the rows of its matrix. A matrix that is no rotation gives the identity.
  static Rotation ofRows(const std::array<Vec3d, 3>& rows);
  std::array<Vec3d, 3> rows() const;

  Vec3d operator()(Vec3d v) const {
    const Vec3d twice = cross(axis, v) * 2;
    return v + twice * w + cross(axis, twice);
  }

  friend bool operator==(const Rotation&, const Rotation&) = default;
};

}  // namespace voxelscope
