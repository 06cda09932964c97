#pragma once

#include "kernels/normals/bitmap/narrow_sums.cuh"
#include "kernels/normals/bitmap/occupancy.cuh"

// The bitmap route's passes over the points.
namespace voxelscope::gpu {

/// The cells that this warp's points span, as far as 32 bits can say.
__device__ __forceinline__ CellBox boundTiles(TileReader& reader) {
  CellBox cells;
  reader.forEach([&](const Tile& tile) {
    for (const TilePoint& point : tile) {
      if (point.usable)
        cells.add(Cell{__float2int_rz(point.index.x), __float2int_rz(point.index.y),
                       __float2int_rz(point.index.z)});
    }
  });
  constexpr int kFar = 1 << 29;
  if (!cells.empty())
    cells = {highest(cells.min, {-kFar, -kFar, -kFar}), highest(cells.max, {-kFar, -kFar, -kFar})};
  return warpBounds(cells);
}

/// An unusable point gets the empty first word.
__device__ __forceinline__ Place placeOf(const TilePoint& point, const BitLayout& layout) {
  return point.usable ? layout.placeOf(point.index.as<int>()) : Place{};
}

/// For a bitmap so small that the points would queue for its words: each block marks a copy of its own first.
__device__ __forceinline__ void markInBlock(TileReader& reader, const BitLayout& layout, RankedWord* words,
                                            RankedWord* zeroedCopy) {
  reader.forEach([&](const Tile& tile) {
    for (const TilePoint& point : tile) {
      const Place place = placeOf(point, layout);
      if (point.usable) atomicOr(&zeroedCopy[place.word].bits, 1U << place.bit);
    }
  });
  __syncthreads();
#pragma unroll 1
  for (std::uint32_t word = threadIdx.x; word <= layout.words; word += kBlock) {
    if (zeroedCopy[word].bits != 0) atomicOr(&words[word].bits, zeroedCopy[word].bits);
  }
}

enum class MarkPass { OnlyLevel, DenseLevel, Leaves };

/// `mostlyRepeats` says that reading a leaf first will save most atomics.
template <MarkPass kPass>
__device__ __forceinline__ void markPoints(TileReader& reader, const BitLayout& layout,
                                           const Occupancy<Levels::Two>& occupancy,
                                           bool mostlyRepeats = false) {
  reader.forEach([&](const Tile& tile) {
    RankedWord* targets[kPointsPerLane];
    unsigned bits[kPointsPerLane];
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      Place place = placeOf(tile[k], layout);
      if (kPass == MarkPass::DenseLevel) place = {place.word / kWarp, place.word % kWarp};
      bits[k] = tile[k].usable ? 1U << place.bit : 0;
      // A lane that would repeat the one below it has nothing to add.
      const bool sameWord = __shfl_up_sync(kAllLanes, place.word, 1) == place.word;
      const bool sameBit = __shfl_up_sync(kAllLanes, bits[k], 1) == bits[k];
      if (laneIndex() > 0 && sameWord && sameBit) bits[k] = 0;
      targets[k] = kPass == MarkPass::Leaves ? occupancy.find(place.word) : occupancy.dense + place.word;
    }
    if (kPass == MarkPass::DenseLevel || (kPass == MarkPass::Leaves && mostlyRepeats)) {
      // A stale value from the L1 cache costs only a needless atomic.
#pragma unroll
      for (unsigned k = 0; k < kPointsPerLane; ++k) bits[k] &= ~__ldca(&targets[k]->bits);
    }
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      if (bits[k] != 0) atomicOr(&targets[k]->bits, bits[k]);
    }
  });
}

template <Levels kLevels>
__device__ __forceinline__ void sumPoints(TileReader& reader, const Lattice& lattice, const BitLayout& layout,
                                          const Occupancy<kLevels>& occupancy, const NarrowSums& sums,
                                          RunTotals<kTile>& runs) {
  reader.forEach([&](const Tile& tile) {
    std::uint32_t voxels[kPointsPerLane];
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k) {
      const Place place = placeOf(tile[k], layout);
      voxels[k] = RankedWord(*occupancy.find(place.word)).rankBelow(place.bit);
    }
    unsigned count = 0;
#pragma unroll
    for (unsigned k = 0; k < kPointsPerLane; ++k)
      count = runs.append(count, tile[k].usable ? voxels[k] : kNoVoxel,
                          lattice.offsetInNearCell(tile[k].position, tile[k].index));
    __syncwarp();
    sums.add(runs, count);
    __syncwarp();
  });
}

}  // namespace voxelscope::gpu
