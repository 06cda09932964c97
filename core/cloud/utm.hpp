#pragma once

#include "core/cloud/raw_cloud.hpp"

namespace voxelscope {

/// Replaces longitude and latitude on WGS 84, in x and y, by metres in the UTM zone of the median point. A
/// warning names the zone. Throws Error if that point is not in degrees.
void projectToUtm(RawCloud& cloud);

}  // namespace voxelscope
