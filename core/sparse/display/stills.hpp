#pragma once

#include "core/display/still.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// The active sites of the first frame, before the net and after it.
std::vector<Still> stillsOf(const SparseReport& report);

}  // namespace voxelscope
