#pragma once

#include "core/bev/report/report.hpp"
#include "core/display/still.hpp"

namespace voxelscope {

/// Each side's map, and their difference.
std::vector<Still> stillsOf(const BevReport& report);

}  // namespace voxelscope
