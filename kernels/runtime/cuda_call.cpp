#include "kernels/runtime/cuda_call.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace voxelscope::gpu {

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(
        "there is not enough GPU or pinned memory; close other programs that use the GPU, or use a smaller "
        "input or the cpu backend");
  }
  const std::string_view text = call;
  throw Error(
      fmt::format("CUDA failed in {}: {}", text.substr(0, text.find('(')), cudaGetErrorString(status)));
}

void checkRelease(cudaError_t status) noexcept {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  std::fprintf(stderr, "CUDA failed to release a resource: %s\n", cudaGetErrorString(status));
}

}  // namespace voxelscope::gpu
