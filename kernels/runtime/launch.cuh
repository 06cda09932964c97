#pragma once

#include "kernels/runtime/resources.hpp"

#include <cstdint>

namespace voxelscope::gpu {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kLaunchBlock = 256;
inline constexpr unsigned kAllLanes = 0xffffffffU;

__device__ __forceinline__ std::uint32_t threadIndex() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ unsigned laneIndex() {
  return threadIdx.x % kWarp;
}

/// Call it after each launch, whose failure is otherwise silent.
inline void checkLaunch() {
  check(cudaGetLastError(), "a kernel launch");
}

/// The architecture that a kernel was compiled for, as 90 for sm_90. The card may be newer.
template <class Kernel>
int architectureOf(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  CUDA_CALL(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion;
}

/// Launches at least one thread for each item.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t items, cudaStream_t stream,
            const Arguments&... arguments) {
  if (items == 0) return;
  kernel<<<static_cast<unsigned>((items + kLaunchBlock - 1) / kLaunchBlock), kLaunchBlock, 0, stream>>>(
      arguments...);
  checkLaunch();
}

/// Lets a kernel that follows by launchEarly() start now.
__device__ __forceinline__ void letNextKernelStart() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// A kernel from launchEarly() must call this before it touches what the kernel before it does.
__device__ __forceinline__ void waitForLastKernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// From sm_90 on, the kernel starts while the one before it still runs, which hides its launch and first
/// loads.
template <auto kKernel, class Argument>
void launchEarly(dim3 blocks, unsigned threads, cudaStream_t stream, const Argument& argument) {
  // The code's own architecture counts, not the card's: older code has no wait in it.
  static const bool waits = architectureOf(kKernel) >= 90;
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{blocks, threads, 0, stream, &early, waits ? 1U : 0U};
  CUDA_CALL(cudaLaunchKernelEx(&configuration, kKernel, argument));
}

/// CUB's calls are made twice: first with no storage, to ask how much they need.
template <class Call>
void withStorage(Array<char>& storage, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "CUB");
  check(call(storage.reserve(bytes + 1), bytes), "CUB");
}

// Reductions over a whole warp. Cards before sm_80 have no instruction for them.
#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ int warpMin(int value) {
  return __reduce_min_sync(kAllLanes, value);
}
__device__ __forceinline__ unsigned warpSum(unsigned value) {
  return __reduce_add_sync(kAllLanes, value);
}
__device__ __forceinline__ unsigned warpOr(unsigned value) {
  return __reduce_or_sync(kAllLanes, value);
}
#else
__device__ __forceinline__ int warpMin(int value) {
  for (unsigned step = 1; step < kWarp; step *= 2)
    value = min(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
}
__device__ __forceinline__ unsigned warpSum(unsigned value) {
  for (unsigned step = 1; step < kWarp; step *= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}
__device__ __forceinline__ unsigned warpOr(unsigned value) {
  for (unsigned step = 1; step < kWarp; step *= 2) value |= __shfl_xor_sync(kAllLanes, value, step);
  return value;
}
#endif

__device__ __forceinline__ int warpMax(int value) {
  return ~warpMin(~value);
}

/// The sum over this lane and those below it.
__device__ __forceinline__ unsigned warpPrefixSum(unsigned value) {
#pragma unroll
  for (unsigned step = 1; step < kWarp; step *= 2) {
    const unsigned below = __shfl_up_sync(kAllLanes, value, step);
    if (laneIndex() >= step) value += below;
  }
  return value;
}

}  // namespace voxelscope::gpu
