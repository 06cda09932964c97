#pragma once

#include "core/map/map.hpp"
#include "core/sparse/voxel_grid.hpp"

namespace voxelscope {

/// Each channel's maximum over the active sites of a column, or 0 where there are none: [C, y, x], or
/// [frames, C, y, x] for several. Throws Error if it cannot fit in memory.
Tensor heightMaximum(const SparseTensor& tensor);

/// The same for one frame, on the square cells that a map is drawn with, and with the sites counted. A cell
/// is the smaller of a site's sizes in x and y, or the least multiple of that for which the map stays within
/// `mostValues` and kMostCellsAcross.
BevMap collapseHeight(const SparseTensor& tensor, const Placement& placement, std::int32_t batch,
                      double mostValues);

}  // namespace voxelscope
