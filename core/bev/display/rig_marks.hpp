#pragma once

#include "core/bev/display/choices.hpp"
#include "core/bev/job.hpp"
#include "core/display/annotation.hpp"

namespace voxelscope {

/// What is drawn over a map, in the LiDAR's frame.
struct MapMarks {
  /// The axis that points up on screen.
  Vec3d up{0, 1, 0};
  /// Of the range rings.
  std::optional<Vec3d> sensor = {};
  std::vector<Stroke> wedges = {};
  std::vector<Stroke> vehicle = {};
  /// LiDAR points that stand above the ground.
  std::vector<Vec3d> points = {};
};

using MapMarksPtr = std::shared_ptr<const MapMarks>;

inline constexpr Colour kLidarMarkColour = opaque(0xff3df0);

MapMarksPtr marksFor(const BevJob& job, const BevChoices& choices);

/// The cameras from the left of a panorama to its right, with straight ahead in the middle.
std::vector<std::size_t> panoramaOrder(const Rig& rig);

/// Each camera's frustum and the vehicle, as offsets from the settings' centre.
std::vector<Stroke> rigInScene(const BevJob& job);

/// The z at which a map is laid under the scene.
double groundOf(const BevJob& job);

}  // namespace voxelscope
