#pragma once

#include "core/base/task.hpp"
#include "core/geometry/cell_sorter.hpp"
#include "core/normals/lattice.hpp"
#include "core/normals/voxel.hpp"

#include <span>

namespace voxelscope {

/// Points to centroids. Each thread first merges the points that it meets in one cell, so the sort sees about
/// as many items as there are voxels, not points.
class Voxeliser {
public:
  void sumPoints(std::span<const Vec3f> points, const Lattice& lattice, const Task& task);
  void sortSums();
  /// Sets each voxel's cell, centroid and point count.
  void writeVoxels(const Lattice& lattice, Buffer<Voxel>& voxels) const;

private:
  struct PartialSum {
    Cell cell;
    std::uint32_t points;
    Vec3<std::int64_t> offsets;
  };

  /// A chunk's sums start at the index of its first point.
  struct ChunkSums {
    std::size_t first = 0;
    std::size_t count = 0;
    CellBox cells;
  };

  ChunkSums sumChunk(std::span<const Vec3f> points, std::size_t first, const Lattice& lattice);

  Buffer<PartialSum> m_sums;
  std::vector<ChunkSums> m_chunks;
  CellSorter m_sorter;
};

/// All three steps, for a caller that times none. The voxels have no normals.
Buffer<Voxel> voxelise(std::span<const Vec3f> points, const Lattice& lattice, const Task& task);

/// The voxel of one point in the lattice frame. Its point count is 0 if that is not finite or out of range.
Voxel voxelAt(Vec3f point, const Lattice& lattice);

/// Merges nothing. Those in one cell stay in the order of their points.
Buffer<Voxel> voxelForEachPoint(std::span<const Vec3f> points, const Lattice& lattice);

}  // namespace voxelscope
