#pragma once

#include "core/base/task.hpp"
#include "core/normals/auto_fit.hpp"

#include <span>

namespace voxelscope {

/// The standard deviation of the tree's points about their surface.
float estimateNoise(const TreeView& tree, float grain);

/// The tree is over the voxels' centroids.
void fitAutomatically(std::span<Voxel> voxels, const TreeView& tree, const AutoFit& rules, const Task& task);

}  // namespace voxelscope
