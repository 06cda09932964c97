#pragma once

#include "core/bev/report/report.hpp"
#include "core/lessons/figures.hpp"

namespace voxelscope {

Figures figuresOf(const BevReport& report);

}  // namespace voxelscope
