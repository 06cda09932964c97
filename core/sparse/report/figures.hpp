#pragma once

#include "core/lessons/figures.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

Figures figuresOf(const SparseReport& report, std::size_t layer);

}  // namespace voxelscope
