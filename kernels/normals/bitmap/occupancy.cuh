#pragma once

#include "kernels/normals/voxel_sums.cuh"

#include <cooperative_groups.h>

namespace voxelscope::gpu {

/// One block for each multiprocessor keeps the barrier across the grid cheap.
inline constexpr unsigned kBlock = 1024;
inline constexpr unsigned kWarpsPerBlock = kBlock / kWarp;

__device__ __forceinline__ void gridBarrier() {
  cooperative_groups::this_grid().sync();
}
__device__ __forceinline__ std::uint32_t gridThreads() {
  return gridDim.x * kBlock;
}
__device__ __forceinline__ std::uint32_t gridWarps() {
  return gridDim.x * kWarpsPerBlock;
}
__device__ __forceinline__ unsigned warpInBlock() {
  return threadIdx.x / kWarp;
}
/// Consecutive warps are on different multiprocessors, so that a small job still uses them all.
__device__ __forceinline__ std::uint32_t warpInGrid() {
  return warpInBlock() * gridDim.x + blockIdx.x;
}

/// 32 bits of a bitmap, with the number of set bits in all earlier words.
struct alignas(8) RankedWord {
  std::uint32_t bits;
  std::uint32_t before;

  __device__ bool has(unsigned bit) const { return (bits >> bit & 1U) != 0; }
  __device__ std::uint32_t rankBelow(unsigned bit) const { return before + __popc(bits & ~(~0U << bit)); }
  __device__ std::uint32_t rankThrough(unsigned bit) const { return before + __popc(bits << (31 - bit)); }
};

/// Which cells of a box are occupied, in CellOrder. A cell's rank among the occupied ones is its voxel's
/// index, and a run of cells along x is a contiguous range of voxels. With two levels, only the words that
/// have a bit set are stored, as leaves, and the dense level has one bit for each word.
struct Occupancy {
  Cell min;
  Cell size;
  std::uint32_t wordsPerRow;
  std::uint32_t denseWords;
  bool twoLevels;
  RankedWord* dense;
  RankedWord* leaves;

  /// These take cells counted from `min`.
  __device__ std::uint32_t rowStart(int y, int z) const {
    return static_cast<std::uint32_t>(z * size.y + y) * wordsPerRow;
  }
  __device__ std::uint32_t wordOf(Cell cell) const { return rowStart(cell.y, cell.z) + cell.x / kWarp; }

  /// For a word that has a bit set.
  template <bool kTwoLevels>
  __device__ RankedWord* find(std::uint32_t word) const {
    if constexpr (kTwoLevels) return leaves + RankedWord(dense[word / kWarp]).rankBelow(word % kWarp);
    return dense + word;
  }

  /// The voxels [x, y) from cell `firstX` to cell `lastX` of a row, which are at most 32 apart.
  template <bool kTwoLevels>
  __device__ uint2 voxelsIn(std::uint32_t row, unsigned firstX, unsigned lastX) const {
    const std::uint32_t firstWord = row + firstX / kWarp;
    const std::uint32_t lastWord = row + lastX / kWarp;
    if constexpr (kTwoLevels) {
      const RankedWord low = dense[firstWord / kWarp];
      const RankedWord high = dense[lastWord / kWarp];
      const bool hasFirst = low.has(firstWord % kWarp);
      const bool hasLast = high.has(lastWord % kWarp);
      if (!hasFirst && !hasLast) return {0, 0};
      const RankedWord first = leaves[low.rankBelow(firstWord % kWarp)];
      const RankedWord last = leaves[high.rankThrough(lastWord % kWarp) - 1];
      return {first.rankBelow(hasFirst ? firstX % kWarp : 0),
              last.rankThrough(hasLast ? lastX % kWarp : kWarp - 1)};
    } else {
      return {RankedWord(dense[firstWord]).rankBelow(firstX % kWarp),
              RankedWord(dense[lastWord]).rankThrough(lastX % kWarp)};
    }
  }
};

/// The whole grid zeroes an array whose size is a multiple of 16 bytes, or which has room to round up to one.
template <class T>
__device__ __forceinline__ void clearArray(T* array, std::uint32_t count) {
  const std::size_t pieces = (count * sizeof(T) + sizeof(uint4) - 1) / sizeof(uint4);
  for (std::size_t i = threadIndex(); i < pieces; i += gridThreads()) reinterpret_cast<uint4*>(array)[i] = {};
}

struct RankScratch {
  std::uint32_t warpTotals[kWarpsPerBlock];
  std::uint32_t beforeBlock;
  std::uint32_t total;
};

/// The whole grid fills in `before` for every word, and learns the number of set bits. Each warp takes a
/// contiguous span, two words to a lane. Others may read the words only after the next barrier.
__device__ __forceinline__ std::uint32_t rankWords(RankedWord* words, std::uint32_t count,
                                                   std::uint32_t* blockTotals, RankScratch& scratch) {
  auto* pairs = reinterpret_cast<uint4*>(words);
  const std::uint32_t pairCount = (count + 1) / 2;
  const std::uint32_t span = (pairCount + gridThreads() - 1) / gridThreads() * kWarp;
  const std::uint32_t begin = (blockIdx.x * kWarpsPerBlock + warpInBlock()) * span;
  const std::uint32_t end = min(pairCount, begin + span);

  std::uint32_t bits = 0;
#pragma unroll 4
  for (std::uint32_t i = begin + laneIndex(); i < end; i += kWarp) {
    const uint4 pair = pairs[i];
    bits += __popc(pair.x) + __popc(pair.z);
  }
  bits = warpSum(bits);
  if (laneIndex() == 0) scratch.warpTotals[warpInBlock()] = bits;
  __syncthreads();
  const std::uint32_t ofWarp = scratch.warpTotals[laneIndex()];
  const std::uint32_t inBlock = warpSum(ofWarp);
  std::uint32_t before = warpSum(laneIndex() < warpInBlock() ? ofWarp : 0);
  if (threadIdx.x == 0) blockTotals[blockIdx.x] = inBlock;
  gridBarrier();

  if (warpInBlock() == 0) {
    std::uint32_t earlier = 0;
    std::uint32_t all = 0;
#pragma unroll 5
    for (unsigned block = laneIndex(); block < gridDim.x; block += kWarp) {
      const std::uint32_t total = blockTotals[block];
      all += total;
      earlier += block < blockIdx.x ? total : 0;
    }
    earlier = warpSum(earlier);
    all = warpSum(all);
    if (laneIndex() == 0) {
      scratch.beforeBlock = earlier;
      scratch.total = all;
    }
  }
  const auto load = [&](std::uint32_t i) { return i < end ? pairs[i] : uint4{}; };
  uint4 next = load(begin + laneIndex());
  __syncthreads();

  before += scratch.beforeBlock;
  for (std::uint32_t base = begin; base < end; base += kWarp) {
    const std::uint32_t i = base + laneIndex();
    const uint4 pair = next;
    next = load(i + kWarp);
    const std::uint32_t own = __popc(pair.x) + __popc(pair.z);
    const std::uint32_t through = before + warpPrefixSum(own);
    if (i < end) pairs[i] = {pair.x, through - own, pair.z, through - __popc(pair.z)};
    before = __shfl_sync(kAllLanes, through, kWarp - 1);
  }
  return scratch.total;
}

}  // namespace voxelscope::gpu
