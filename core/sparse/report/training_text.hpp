#pragma once

#include "core/report/table.hpp"
#include "core/sparse/report/report.hpp"

// The backward pass as words. Side A must have run it.
namespace voxelscope {

/// A row for each layer.
Table backwardTable(const SparseReport& report);
/// On its time, on float16, on the size of a batch, and on side B's gradients.
std::vector<std::string> backwardSentences(const SparseReport& report);

/// Of the input's and the weights' gradients, the largest relative difference from B's, and its name.
std::optional<std::pair<std::string, double>> gradientError(const SparseReport& report);

}  // namespace voxelscope
