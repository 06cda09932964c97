#pragma once

#include "core/lessons/figures.hpp"
#include "core/normals/inspect/inspection.hpp"
#include "core/normals/report/report.hpp"

namespace voxelscope {

/// `selected` may be null.
Figures figuresOf(const NormalsReport& report, const Inspection* selected);

}  // namespace voxelscope
