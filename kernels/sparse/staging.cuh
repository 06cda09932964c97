#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/launch.cuh"

#include <cuda_pipeline_primitives.h>

// Getting data near a multiprocessor before it is needed.
namespace voxelscope::gpu {

/// From global to shared memory. From sm_80 on it does not wait.
__device__ __forceinline__ void copy16(void* to, const void* from) {
  __pipeline_memcpy_async(to, from, 16);
}

/// By the whole block.
__device__ __forceinline__ void copyToShared(void* to, const void* from, int bytes) {
  for (int i = threadIdx.x * 16; i < bytes; i += blockDim.x * 16)
    copy16(static_cast<char*>(to) + i, static_cast<const char*>(from) + i);
}

/// Until the copies of the whole block have landed.
__device__ __forceinline__ void awaitCopies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

__device__ __forceinline__ void prefetchLine(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Asks for this thread's cache lines of an array, so that later gathers find them in the L2 cache.
__device__ __forceinline__ void prefetchShare(const void* start, std::size_t bytes, unsigned lines = 1) {
  constexpr std::size_t kLine = 128;
  for (unsigned line = 0; line < lines; ++line) {
    if (const std::size_t offset = (std::size_t{threadIndex()} * lines + line) * kLine; offset < bytes)
      prefetchLine(static_cast<const char*>(start) + offset);
  }
}

/// Returns how much that is.
template <class Kernel>
int allowMostSharedMemory(Kernel kernel) {
  const int bytes = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CUDA_CALL(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  return bytes;
}

}  // namespace voxelscope::gpu
