#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// Runs each layer that B has alone on B's input, and looks for the cause of the first that differs then.
/// Both sides must have been compared.
SparseDiagnosis diagnose(const SparseReport& report, const Task& task);

}  // namespace voxelscope
