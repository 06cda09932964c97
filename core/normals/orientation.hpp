#pragma once

#include "core/cloud/up_axis.hpp"

#include <string>

namespace voxelscope {

/// Which of its two possible signs a normal is given.
struct Orientation {
  enum class Kind { Viewpoint, Point, Axis };

  Kind kind = Kind::Viewpoint;
  /// A point in the file's coordinates, or a direction.
  Vec3d vector{};

  static Orientation along(UpAxis axis) { return {Kind::Axis, directionOf(axis)}; }
  /// A chosen point stands in for the file's viewpoint.
  Vec3d sensor(Vec3d fileViewpoint) const { return kind == Kind::Point ? vector : fileViewpoint; }

  friend bool operator==(const Orientation&, const Orientation&) = default;
};

/// Reads "viewpoint", "up", an axis such as "+z", or a point "X,Y,Z". Throws UsageError for anything else.
Orientation parseOrientation(std::string_view text);
std::string orientationText(const Orientation& orientation);

/// An orientation in the lattice frame.
struct Facing {
  Vec3f target{};
  /// 1 if the target is a point, and 0 if it is a direction.
  float isPoint = 1;

  VOXELSCOPE_SHARED Vec3f turn(Vec3f normal, Vec3f at) const {
    return dot(target - at * isPoint, normal) < 0 ? -normal : normal;
  }
};

}  // namespace voxelscope
