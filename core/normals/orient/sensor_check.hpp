#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

struct FoundSensor {
  Vec3d position;
  /// Why the scan counts as seen from there, as a phrase.
  std::string reason;
};

/// A viewpoint is taken at its word. Any other clue, or none, is held against the points: a sensor sees one
/// surface in each direction, and sees it more sparsely the farther it is. By the same signs, this finds the
/// sensor of a sweep that was moved into a vehicle's or a map's frame.
std::optional<FoundSensor> findSensor(const Cloud& cloud, const Scan& scan);

}  // namespace voxelscope
