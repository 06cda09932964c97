#pragma once

#include "core/bev/display/choices.hpp"
#include "core/bev/report/report.hpp"
#include "core/display/annotation.hpp"

namespace voxelscope {

/// What is drawn over a map, in its frame.
struct MapMarks {
  /// The axis that points up on screen.
  Vec3d up{0, 1, 0};
  /// Of the range rings.
  std::optional<Vec3d> sensor = {};
  std::vector<Stroke> wedges = {};
  std::vector<Stroke> vehicle = {};
  /// LiDAR points that stand above the ground, the lowest first, each coloured by its height.
  std::vector<std::pair<Vec3d, Colour>> points = {};
  std::vector<Stroke> boxes = {};
  /// A head's output, which spans the grid.
  Raster overlay = {};
  /// Says what those three are.
  std::vector<Swatch> key = {};
};

using MapMarksPtr = std::shared_ptr<const MapMarks>;

MapMarksPtr marksFor(const BevReport& report, const BevChoices& choices);

/// The cameras from the left of a panorama to its right, with straight ahead in the middle.
std::vector<std::size_t> panoramaOrder(const Rig& rig);

/// Each camera's frustum and the vehicle, as offsets from the settings' centre.
std::vector<Stroke> rigInScene(const BevJob& job);

/// The z at which a map is laid under the scene.
double groundOf(const BevJob& job);

}  // namespace voxelscope
