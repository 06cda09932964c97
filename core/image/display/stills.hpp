#pragma once

#include "core/display/still.hpp"
#include "core/image/report/report.hpp"

namespace voxelscope {

/// The image, side A's result, and its difference from B.
std::vector<Still> stillsOf(const ImageReport& report);

}  // namespace voxelscope
