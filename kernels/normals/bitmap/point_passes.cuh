#pragma once

#include "kernels/normals/bitmap/occupancy.cuh"

// The bitmap route's passes over the points. A warp takes a tile of consecutive points at a time.
namespace voxelscope::gpu {

struct PointSet {
  Vec3f* points;
  std::uint32_t count;
  Lattice lattice;
};

/// Two loads in flight for each thread cover the memory's latency.
inline constexpr unsigned kPointsPerLane = 2;
inline constexpr unsigned kTile = kPointsPerLane * kWarp;

struct TilePoint {
  Vec3f position;
  Vec3f index;
  bool usable;
};

using Tile = TilePoint[kPointsPerLane];

__device__ __forceinline__ void loadTile(const PointSet& set, std::uint32_t first, Tile& tile) {
#pragma unroll
  for (unsigned k = 0; k < kPointsPerLane; ++k) {
    const std::uint32_t i = first + k * kWarp + laneIndex();
    tile[k].position = set.lattice.toFrame(set.points[min(i, set.count - 1)]);
    tile[k].index = set.lattice.indexOf(tile[k].position);
    tile[k].usable = i < set.count && Lattice::inRange(tile[k].index);
  }
}

template <class Visit>
__device__ __forceinline__ void forEachTile(const PointSet& set, const Visit& visit) {
  for (std::uint32_t first = warpInGrid() * kTile; first < set.count; first += gridWarps() * kTile)
    visit(first);
}

/// Whole 128-byte requests: anything less wastes the bus.
__device__ __forceinline__ void fetchTile(const PointSet& set, const Vec3f* mapped, std::uint32_t first) {
  const unsigned floats = 3 * min(kTile, set.count - first);
  const float* from = &mapped[first].x;
  float* to = &set.points[first].x;
  float values[3 * kPointsPerLane];
#pragma unroll
  for (unsigned k = 0; k < 3 * kPointsPerLane; ++k)
    values[k] = k * kWarp + laneIndex() < floats ? from[k * kWarp + laneIndex()] : 0;
#pragma unroll
  for (unsigned k = 0; k < 3 * kPointsPerLane; ++k) {
    if (k * kWarp + laneIndex() < floats) to[k * kWarp + laneIndex()] = values[k];
  }
  __syncwarp();
}

/// The cells that this warp's points span. With `mapped` set, it brings the points from there on the way.
__device__ __forceinline__ CellBox boundTiles(const PointSet& set, const Vec3f* mapped) {
  Box<float> indices;
  forEachTile(set, [&](std::uint32_t first) {
    if (mapped != nullptr) fetchTile(set, mapped, first);
    Tile tile;
    loadTile(set, first, tile);
    for (const TilePoint& point : tile) {
      if (point.usable) indices.add(point.index);
    }
  });
  return warpBounds(indices.empty() ? CellBox()
                                    : CellBox{cellFromIndex(indices.min), cellFromIndex(indices.max)});
}

enum class MarkPass { OnlyLevel, DenseLevel, Leaves };

template <MarkPass kPass>
__device__ __forceinline__ void markPoints(const PointSet& set, const Occupancy& occupancy) {
  forEachTile(set, [&](std::uint32_t first) {
    Tile tile;
    loadTile(set, first, tile);
    RankedWord* targets[kPointsPerLane];
    unsigned bits[kPointsPerLane];
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      const Cell cell = tile[k].usable ? tile[k].index.as<int>() - occupancy.min : Cell{};
      std::uint32_t word = occupancy.wordOf(cell);
      const unsigned bit = (kPass == MarkPass::DenseLevel ? word : cell.x) % kWarp;
      if (kPass == MarkPass::DenseLevel) word /= kWarp;
      bits[k] = tile[k].usable ? 1U << bit : 0;
      // A lane that would repeat the one below it has nothing to add.
      const bool sameWord = __shfl_up_sync(kAllLanes, word, 1) == word;
      const bool sameBit = __shfl_up_sync(kAllLanes, bits[k], 1) == bits[k];
      if (laneIndex() > 0 && sameWord && sameBit) bits[k] = 0;
      targets[k] = bits[k] != 0 ? occupancy.find<kPass == MarkPass::Leaves>(word) : nullptr;
    }
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      if (bits[k] != 0) atomicOr(&targets[k]->bits, bits[k]);
    }
  });
}

template <bool kTwoLevels>
__device__ __forceinline__ void sumPoints(const PointSet& set, const Occupancy& occupancy, CentroidSum* sums,
                                          int4* cells, RunTotals& totals) {
  forEachTile(set, [&](std::uint32_t first) {
    Tile tile;
    loadTile(set, first, tile);
    std::uint32_t voxels[kPointsPerLane];
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      voxels[k] = kNoVoxel;
      if (!tile[k].usable) continue;
      const Cell cell = tile[k].index.as<int>() - occupancy.min;
      voxels[k] = RankedWord(*occupancy.find<kTwoLevels>(occupancy.wordOf(cell))).rankBelow(cell.x % kWarp);
    }
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      const auto offset =
          tile[k].usable ? set.lattice.offsetInCell(tile[k].position, tile[k].index) : Vec3<std::int32_t>{};
      if (addToVoxels(voxels[k], offset, sums, totals)) {
        const Cell cell = tile[k].index.as<int>();
        cells[voxels[k]] = make_int4(cell.x, cell.y, cell.z, 0);
      }
    }
  });
}

}  // namespace voxelscope::gpu
