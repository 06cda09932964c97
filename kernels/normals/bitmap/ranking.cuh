#pragma once

#include "kernels/normals/bitmap/occupancy.cuh"

// Passes over a bitmap's words.
namespace voxelscope::gpu {

/// The whole grid calls `visit(rank, word, bit)` for every set bit of ranked words. A block's last warps go
/// first, since a small cloud gives them no points.
template <unsigned kInFlight, class Visit>
__device__ __forceinline__ void forEachSetBit(const RankedWord* words, std::uint32_t count,
                                              const Visit& visit) {
#pragma unroll 1
  for (std::uint32_t first = (gridWarps() - 1 - warpInGrid()) * kWarp + laneIndex(); first < count;
       first += kInFlight * gridThreads()) {
    RankedWord loaded[kInFlight];
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k)
      loaded[k] = first + k * gridThreads() < count ? words[first + k * gridThreads()] : RankedWord{};
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k) {
#pragma unroll 1
      for (RankedWord left = loaded[k]; left.bits != 0; left.bits &= left.bits - 1)
        visit(left.before++, first + k * gridThreads(), static_cast<unsigned>(__ffs(left.bits) - 1));
    }
  }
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

  constexpr unsigned kInFlight = 4;
  uint4 loaded[kInFlight];
  const auto load = [&](std::uint32_t base) {
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k)
      loaded[k] = base + k * kWarp + laneIndex() < end ? pairs[base + k * kWarp + laneIndex()] : uint4{};
  };

  // Backwards, so that the first words are still in registers for the second pass.
  std::uint32_t bits = 0;
  for (std::uint32_t batch = (span + kInFlight * kWarp - 1) / (kInFlight * kWarp); batch-- > 0;) {
    load(begin + batch * kInFlight * kWarp);
    for (const uint4& pair : loaded) bits += __popc(pair.x) + __popc(pair.z);
  }
  bits = warpSum(bits);
  if (laneIndex() == 0) scratch.warpTotals[warpInBlock()] = bits;
  __syncthreads();
  const std::uint32_t ofWarp = laneIndex() < kWarpsPerBlock ? scratch.warpTotals[laneIndex()] : 0;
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
  __syncthreads();

  before += scratch.beforeBlock;
  for (std::uint32_t base = begin; base < end; base += kInFlight * kWarp) {
    if (base != begin) load(base);
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k) {
      if (base + k * kWarp >= end) break;
      const std::uint32_t i = base + k * kWarp + laneIndex();
      const uint4 pair = loaded[k];
      const std::uint32_t own = __popc(pair.x) + __popc(pair.z);
      const std::uint32_t through = before + warpPrefixSum(own);
      if (i < end) pairs[i] = {pair.x, through - own, pair.z, through - __popc(pair.z)};
      before = __shfl_sync(kAllLanes, through, kWarp - 1);
    }
  }
  return scratch.total;
}

inline constexpr unsigned kMostWordsInBlock = 6144;

/// The block makes a ranked copy of a small bitmap, with no barrier across the grid.
__device__ __forceinline__ std::uint32_t rankInBlock(const RankedWord* words, std::uint32_t count,
                                                     RankedWord* copy, RankScratch& scratch) {
  constexpr unsigned kPairsPerThread = kMostWordsInBlock / 2 / kBlock;
  static_assert(2 * kPairsPerThread * kBlock == kMostWordsInBlock);
  const unsigned first = threadIdx.x * kPairsPerThread;
  uint4 pairs[kPairsPerThread];
  std::uint32_t own = 0;
#pragma unroll
  for (unsigned k = 0; k < kPairsPerThread; ++k) {
    pairs[k] = 2 * (first + k) < count ? reinterpret_cast<const uint4*>(words)[first + k] : uint4{};
    pairs[k].y = own;
    pairs[k].w = own + __popc(pairs[k].x);
    own = pairs[k].w + __popc(pairs[k].z);
  }
  const std::uint32_t through = warpPrefixSum(own);
  if (laneIndex() == kWarp - 1) scratch.warpTotals[warpInBlock()] = through;
  __syncthreads();
  const std::uint32_t ofWarp = laneIndex() < kWarpsPerBlock ? scratch.warpTotals[laneIndex()] : 0;
  const std::uint32_t before = warpSum(laneIndex() < warpInBlock() ? ofWarp : 0) + through - own;
#pragma unroll
  for (unsigned k = 0; k < kPairsPerThread; ++k) {
    if (2 * (first + k) < count)
      reinterpret_cast<uint4*>(copy)[first + k] = {pairs[k].x, before + pairs[k].y, pairs[k].z,
                                                   before + pairs[k].w};
  }
  __syncthreads();
  return warpSum(ofWarp);
}

}  // namespace voxelscope::gpu
