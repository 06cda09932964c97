#pragma once

#include "core/report/page.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// The voxelscope-cli line that gives this report.
std::string commandFor(const SparseReport& report);

Page pageOf(const SparseReport& report);

}  // namespace voxelscope
