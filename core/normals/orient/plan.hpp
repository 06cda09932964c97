#pragma once

#include "core/base/task.hpp"
#include "core/cloud/cloud.hpp"
#include "core/normals/orientation.hpp"

namespace voxelscope {

/// How to orient the normals of one cloud. It follows from the cloud alone, so it is the same for every
/// backend and at any settings.
struct OrientationPlan {
  AppliedRule applied;
  /// Those whose points face their sensor.
  std::vector<Scan> scans = {};
  /// For the points of no such scan: Outward, Inward, Up or Vertical. Nothing if there are none.
  std::optional<FacingRule> shape = {};
  /// The side from which the scene is open: the sky, or where a part of a room was seen from. Nothing for a
  /// closed room, or an object.
  std::optional<Vec3d> openSide = {};
  /// Between the cloud's points; 0 if it is unknown.
  double spacing = 0;
};

/// Nothing if the fit itself gives this orientation, as for a viewpoint or an axis.
std::optional<OrientationPlan> planOrientation(const Cloud& cloud, const Orientation& wanted,
                                               const Task& task = {});

}  // namespace voxelscope
