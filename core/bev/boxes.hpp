#pragma once

#include "core/bev/rig.hpp"
#include "core/map/map.hpp"

namespace voxelscope {

struct ObjectBox {
  std::string label;
  /// From its own frame, which starts at its middle and has x ahead and z up.
  Pose pose;
  /// Length, width and height.
  Vec3d size;
  std::optional<double> score = {};
  /// The sweep's points inside it.
  std::size_t points = 0;
  /// The cells whose middles lie under it, and how many of those are filled.
  std::size_t cells = 0;
  std::size_t filledCells = 0;

  /// Bits 0, 1 and 2 choose the front, the left and the top.
  Vec3d corner(unsigned bits) const;
  /// Of its x, from the frame's x towards y, in radians.
  double yaw() const { return std::atan2(pose.y.x, pose.x.x); }
};

struct BoxSet {
  std::string path;
  std::vector<ObjectBox> boxes = {};
};

inline constexpr std::size_t kMostBoxes = 10'000;
inline constexpr std::size_t kMostBoxSets = 2;
inline constexpr std::size_t kLongestBoxFile = 10'000'000;

/// KITTI's labels or our JSON, in the frame that the rig is placed in. `lidarToEgo` is the opened rig's.
/// Throws Error with the cause.
std::vector<ObjectBox> parseBoxes(std::string_view bytes, const Rig& rig,
                                  const std::optional<Pose>& lidarToEgo);

/// Fills in each box's counts. The sweep and the map may be null.
void countContents(std::vector<ObjectBox>& boxes, const Cloud* sweep, const BevMap* map);

}  // namespace voxelscope
