#pragma once

#include "core/cloud/cloud.hpp"

namespace voxelscope {

/// Why the scan counts as seen from its sensor's position, as a phrase. Empty if it does not. A viewpoint is
/// taken at its word. Any other clue, or none, is held against the points: a sensor sees one surface in each
/// direction, and sees it more sparsely the farther it is.
std::string whySeenFromSensor(const Cloud& cloud, const Scan& scan);

}  // namespace voxelscope
