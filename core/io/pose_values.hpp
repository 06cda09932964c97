#pragma once

#include "core/geometry/pose.hpp"

#include <optional>
#include <span>
#include <string>

// Poses as files give them.
namespace voxelscope {

/// From rows of four, of which the first three are used.
Pose poseOf(std::span<const double> matrix);

/// From x, y, z and a quaternion as x, y, z, w. Nothing unless all are finite and the quaternion's length is
/// near 1.
std::optional<Pose> poseOfQuaternion(std::span<const double> values);

/// Throws Error, which starts with `what`, unless the pose only rotates and moves.
void requireRigid(const Pose& pose, const std::string& what);

/// `share` of the way from one to the other, at a steady speed and rate of turn.
Pose poseBetween(const Pose& from, const Pose& to, double share);

/// The angle of its rotation, from 0 to 180.
double degreesOf(const Pose& pose);

}  // namespace voxelscope
