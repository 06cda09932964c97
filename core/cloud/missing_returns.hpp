#pragma once

#include "core/cloud/raw_cloud.hpp"

namespace voxelscope {

/// Sensors write (0, 0, 0) for a ray with no return, which a pose then moves to the viewpoint. Such points
/// are counted and become NaN. A true point there, as at the corner of a CAD part, stays.
void leaveOutMissingReturns(RawCloud& cloud);

}  // namespace voxelscope
