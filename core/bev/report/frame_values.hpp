#pragma once

#include "core/bev/report/report.hpp"
#include "core/report/sequence.hpp"

namespace voxelscope {

/// What is plotted and tabled of each frame of a drive. It is empty until side A has answered.
FrameValues frameValuesOf(const BevReport& report);

}  // namespace voxelscope
