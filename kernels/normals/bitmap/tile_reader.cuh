#pragma once

#include "core/normals/lattice.hpp"
#include "kernels/normals/bitmap/whole_grid.cuh"

#include <algorithm>

// How the grid shares out the points. A warp takes a tile of consecutive ones at a time.
namespace voxelscope::gpu {

struct PointSet {
  Vec3f* points;
  std::uint32_t count;
  Lattice lattice;
  /// Blocks take so many consecutive points in turn, a whole number of tiles.
  std::uint32_t share;
};

inline constexpr unsigned kPointsPerLane = 3;
inline constexpr unsigned kTile = kPointsPerLane * kWarp;

/// A small cloud is spread over all blocks. In a large one, neighbouring points meet in one L1 cache, and the
/// blocks stay near each other for the L2 cache's sake.
inline std::uint32_t shareOfBlock(std::uint32_t points, unsigned blocks) {
  return std::min(4 * kWarpsPerBlock, (points - 1) / (blocks * kTile) + 1) * kTile;
}

/// Steps through a warp's tiles.
struct TileCursor {
  __device__ explicit TileCursor(const PointSet& set) : shareEnd((blockIdx.x + 1) * set.share) {
    restart(set);
  }

  __device__ std::uint32_t end(const PointSet& set) const { return min(shareEnd, set.count); }

  __device__ void advance(const PointSet& set) {
    first += kWarpsPerBlock * kTile;
    if (first < shareEnd) return;
    shareEnd += gridDim.x * set.share;
    restart(set);
  }

  std::uint32_t shareEnd;
  std::uint32_t first;

private:
  __device__ void restart(const PointSet& set) { first = shareEnd - set.share + warpInBlock() * kTile; }
};

struct TilePoint {
  Vec3f position;
  Vec3f index;
  bool usable;
};

using Tile = TilePoint[kPointsPerLane];

/// Loads each tile while the one before is being worked on, and the first as it is made, which can be before
/// a barrier.
class TileReader {
public:
  __device__ explicit TileReader(const PointSet& set) : m_set(set), m_next(set) { load(); }

  template <class Visit>
  __device__ void forEach(const Visit& visit) {
#pragma unroll 1
    while (m_next.first < m_next.end(m_set)) {
      Tile tile;
#pragma unroll
      for (unsigned k = 0; k < kPointsPerLane; ++k) {
        tile[k].position = m_set.lattice.toFrame(m_loaded[k]);
        tile[k].index = m_set.lattice.indexOf(tile[k].position);
        tile[k].usable = Lattice::inRange(tile[k].index);
      }
      m_next.advance(m_set);
      load();
      visit(tile);
    }
  }

private:
  __device__ void load() {
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      const std::uint32_t i = m_next.first + k * kWarp + laneIndex();
      m_loaded[k] = {quietNan(), 0, 0};
      if (i < m_next.end(m_set)) m_loaded[k] = m_set.points[i];
    }
  }

  const PointSet& m_set;
  TileCursor m_next;
  Vec3f m_loaded[kPointsPerLane];
};

/// Brings this warp's tiles from mapped memory, in whole 128-byte requests: anything less wastes the bus.
__device__ __forceinline__ void fetchTiles(const PointSet& set, const Vec3f* mapped) {
#pragma unroll 1
  for (TileCursor tile(set); tile.first < tile.end(set); tile.advance(set)) {
    const unsigned floats = 3 * min(kTile, set.count - tile.first);
    const float* from = &mapped[tile.first].x;
    float* to = &set.points[tile.first].x;
    float values[3 * kPointsPerLane];
#pragma unroll
    for (unsigned k = 0; k < 3 * kPointsPerLane; ++k)
      values[k] = k * kWarp + laneIndex() < floats ? from[k * kWarp + laneIndex()] : 0;
#pragma unroll
    for (unsigned k = 0; k < 3 * kPointsPerLane; ++k) {
      if (k * kWarp + laneIndex() < floats) to[k * kWarp + laneIndex()] = values[k];
    }
  }
  __syncwarp();
}

}  // namespace voxelscope::gpu
