#pragma once

#include "kernels/runtime/launch.cuh"

#include <cooperative_groups.h>

// What a kernel needs when all of its blocks are resident and work as one.
namespace voxelscope::gpu {

/// One block for each multiprocessor keeps the barrier across the grid cheap. With twice the threads, each
/// would have too few registers to keep its loads in flight.
inline constexpr unsigned kBlock = 512;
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

/// The whole grid zeroes an array whose size is a multiple of 16 bytes, or which has room to round up to one.
template <class T>
__device__ __forceinline__ void clearArray(T* array, std::uint32_t count) {
  constexpr unsigned kPerPiece = sizeof(uint4) / sizeof(T);
  const std::uint32_t pieces = (count + kPerPiece - 1) / kPerPiece;
#pragma unroll 1
  for (std::uint32_t i = threadIndex(); i < pieces; i += gridThreads())
    reinterpret_cast<uint4*>(array)[i] = {};
}

}  // namespace voxelscope::gpu
