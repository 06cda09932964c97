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

/// The same, or zeros unless it is `wanted`.
__device__ __forceinline__ void copyOrClear16(uint4* to, const void* from, bool wanted) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(from), "r"(wanted ? 16 : 0)
               : "memory");
#else
  *to = wanted ? *static_cast<const uint4*>(from) : uint4{};
#endif
}

/// Returns how much that is.
template <class Kernel>
int allowMostSharedMemory(Kernel kernel) {
  const int bytes = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CUDA_CALL(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  return bytes;
}

}  // namespace voxelscope::gpu
