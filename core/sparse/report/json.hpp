#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// Side A must have run.
std::string sparseJson(const SparseReport& report);

}  // namespace voxelscope
