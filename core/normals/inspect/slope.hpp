#pragma once

#include "core/cloud/up_axis.hpp"
#include "core/normals/result.hpp"

#include <numbers>

namespace voxelscope {

/// How a surface lies, whichever side its normal is on.
struct Slope {
  /// Below this a surface has no aspect.
  static constexpr double kLevelDegrees = 1;

  /// From 0 for level to 90 for upright.
  double degrees;
  /// The bearing of the way down, clockwise from north. It is NaN on the level.
  double aspect;

  /// North is +y where +z is up. Earth-centred coordinates have their own up and north at each place.
  static Slope of(const Voxel& voxel, const NormalsResult& result, UpAxis axis) {
    const bool global = result.coordinates.earthCentred;
    const Vec3d up = global ? localVertical(result.position(voxel)) : directionOf(axis);
    const Vec3d east =
        global ? normalized(cross(Vec3d{0, 0, 1}, up)) : (up.x != 0 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0});
    Vec3d normal = result.coordinates.normalToFile(voxel.normal.as<double>());
    // An upright wall faces where its normal does, however the noise tilts it.
    if (dot(normal, up) < -0.1) normal = -normal;
    constexpr double kDegree = std::numbers::pi / 180;
    const double degrees = std::atan2(length(cross(normal, up)), std::abs(dot(normal, up))) / kDegree;
    const double bearing =
        std::fmod(std::atan2(dot(normal, east), dot(normal, cross(up, east))) / kDegree + 360, 360);
    return {degrees, degrees >= kLevelDegrees ? bearing : NAN};
  }

  /// Of eight, from north. There must be an aspect.
  std::size_t compassPoint() const { return std::lround(aspect / 45) % 8; }
};

inline constexpr std::array kCompassPoints{"N", "NE", "E", "SE", "S", "SW", "W", "NW"};

}  // namespace voxelscope
