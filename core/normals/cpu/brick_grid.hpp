#pragma once

#include "core/base/task.hpp"
#include "core/geometry/cell_sorter.hpp"
#include "core/normals/cpu/simd.hpp"

#include <span>

namespace voxelscope {

/// A fixed-radius search over centroids, for any radius and extent. Centroids are sorted by brick, so the 27
/// bricks around one are nine contiguous ranges, found by cursors that only move forwards.
class BrickGrid {
public:
  /// Some centroids of one brick, with all that lie in the bricks around it.
  struct Patch {
    Candidates centres;
    /// The index of each centre's voxel.
    const std::uint32_t* centreVoxels;
    Candidates candidates;
    const std::uint32_t* candidateVoxels;
  };

  void build(std::span<const Voxel> voxels, const Bricks& bricks);

  /// Calls `visit` in parallel. Each centroid is among the centres of exactly one patch.
  void forEachPatch(const std::function<void(const Patch&)>& visit, const Task& task) const;
  /// On this thread, for the centroids from `begin` to `end` in the order of their bricks. There must be one.
  /// `visit` must start no parallel work, since its patch lies in memory of the thread's.
  void visitRange(std::size_t begin, std::size_t end, const std::function<void(const Patch&)>& visit) const;

private:
  /// 32 bits an axis, biased, so that a step to a neighbouring brick is one addition.
  using BrickKey = __int128_t;

  struct Columns {
    Buffer<float> x, y, z;
    Buffer<std::uint32_t> voxel;

    void resize(std::size_t count);
    void append(std::size_t place, const Columns& from, std::size_t begin, std::size_t end);
  };

  Buffer<Cell> m_brickOfVoxel;
  CellSorter m_sorter;
  Columns m_sorted;
  /// One for each occupied brick, ascending, and then one larger than all.
  Buffer<BrickKey> m_keys;
};

/// Gives each voxel its normal, curvature, neighbour count and status.
void estimateNormals(std::span<Voxel> voxels, const BrickGrid& grid, const Neighbourhood& neighbourhood,
                     const Task& task);

}  // namespace voxelscope
