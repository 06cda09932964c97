#pragma once

#include "core/geometry/point_tree.hpp"
#include "core/normals/cpu/brick_grid.hpp"

namespace voxelscope {

/// Centroids to normals, by any method: bricks for a fixed radius, and a tree for the others.
class CpuFitter {
public:
  void index(std::span<const Voxel> voxels, const NormalsSettings& settings, const NormalsRules& rules);
  /// Follows index(). Gives each voxel its normal, curvature, neighbour count and status.
  void estimate(std::span<Voxel> voxels, const NormalsSettings& settings, const NormalsRules& rules,
                const Task& task) const;

private:
  BrickGrid m_grid;
  PointTree m_tree;
};

/// A library reports normals alone. This works out neighbour counts and statuses from its centroids, and
/// leaves the normals and curvatures as they are.
void countNeighbours(std::span<Voxel> voxels, const NormalsSettings& settings, const NormalsRules& rules,
                     const Task& task);

}  // namespace voxelscope
