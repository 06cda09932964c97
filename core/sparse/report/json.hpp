#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// Side A must have run.
std::string sparseJson(const SparseReport& report);
/// `failures` is there if a gate was set.
std::string gatedSparseJson(const SparseReport& report,
                            const std::optional<std::vector<std::string>>& failures);

}  // namespace voxelscope
