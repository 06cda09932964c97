#pragma once

#include "core/normals/result.hpp"
#include "core/normals/tiling/tile_plan.hpp"

namespace voxelscope {

/// Puts the voxels of all tiles together.
class TileJoiner {
public:
  /// `origin` is that of the lattice frame.
  TileJoiner(Vec3d origin, double voxel) : m_origin(origin), m_voxel(voxel) {}

  /// Of a tile's voxels in CellOrder, keeps those that are not its halo's.
  CloudTile add(std::span<const Voxel> voxels, const CellRange& own);
  /// Replaces `all` with them, in CellOrder.
  void finish(Buffer<Voxel>& all);

private:
  Vec3d m_origin;
  double m_voxel;
  /// Each is in CellOrder.
  std::vector<Buffer<Voxel>> m_parts;
};

}  // namespace voxelscope
