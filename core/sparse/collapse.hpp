#pragma once

#include "core/bev/map.hpp"
#include "core/sparse/voxel_grid.hpp"

namespace voxelscope {

/// One frame from above: each channel's maximum over the active sites of a column, and their count. A cell is
/// the smaller of a site's sizes in x and y, or the least multiple of that for which the map stays within
/// `mostValues` and kMostCellsAcross.
BevMap collapseHeight(const SparseTensor& tensor, const Placement& placement, std::int32_t batch,
                      double mostValues);

}  // namespace voxelscope
