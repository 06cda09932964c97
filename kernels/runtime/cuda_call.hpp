#pragma once

#include "core/run/out_of_memory.hpp"

#include <cuda_runtime_api.h>

namespace voxelscope::gpu {

/// Throws Error unless `status` is success: GpuLost if CUDA will fail from now on, and OutOfMemory for that.
void check(cudaError_t status, const char* call);

/// For destructors, which cannot throw: reports a failure on standard error.
void checkRelease(cudaError_t status) noexcept;

/// Why the GPU was lost; empty if it has not been.
std::string lossOfGpu();

}  // namespace voxelscope::gpu

#define CUDA_CALL(...) ::voxelscope::gpu::check((__VA_ARGS__), #__VA_ARGS__)
