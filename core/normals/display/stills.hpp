#pragma once

#include "core/display/still.hpp"
#include "core/normals/report/report.hpp"

namespace voxelscope {

/// The cloud, side A's normals, and their angle to B or else their estimated error.
std::vector<Still> stillsOf(const NormalsReport& report);

}  // namespace voxelscope
