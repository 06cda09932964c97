#pragma once

#include "core/report/sparse_report.hpp"

namespace voxelscope {

/// Side A must have run.
std::string sparseJson(const SparseReport& report);

}  // namespace voxelscope
