#include "kernels/runtime/cuda_call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

namespace voxelscope::gpu {

namespace {

constinit std::atomic<cudaError_t> fatalError = cudaSuccess;

/// CUDA's header says of these that the process must start again before it can use the GPU. An unknown error
/// is what a card gives after a suspend, or once it has fallen off the bus.
bool isFatal(cudaError_t status) {
  constexpr std::array kSticky{
      cudaErrorIllegalAddress,      cudaErrorLaunchTimeout,      cudaErrorAssert,
      cudaErrorHardwareStackError,  cudaErrorIllegalInstruction, cudaErrorMisalignedAddress,
      cudaErrorInvalidAddressSpace, cudaErrorInvalidPc,          cudaErrorLaunchFailure,
      cudaErrorExternalDevice,      cudaErrorECCUncorrectable,   cudaErrorUnknown};
  if (std::ranges::count(kSticky, status) == 0) return false;
  cudaError_t none = cudaSuccess;
  fatalError.compare_exchange_strong(none, status);
  return true;
}

}  // namespace

std::string lossOfGpu() {
  const cudaError_t status = fatalError;
  if (status == cudaSuccess) return {};
  return fmt::format("the GPU was lost ({}); start the program again to use it",
                     status == cudaErrorLaunchTimeout ? "the display's watchdog stopped a long kernel"
                                                      : cudaGetErrorString(status));
}

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(
        "there is not enough GPU or pinned memory; close other programs that use the GPU, or use a smaller "
        "input or the cpu backend");
  }
  if (isFatal(status)) throw GpuLost("Carrying on with the CPU, since " + lossOfGpu() + ".");
  const std::string_view text = call;
  throw Error(
      fmt::format("CUDA failed in {}: {}", text.substr(0, text.find('(')), cudaGetErrorString(status)));
}

void checkRelease(cudaError_t status) noexcept {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading || isFatal(status)) return;
  std::fprintf(stderr, "CUDA failed to release a resource: %s\n", cudaGetErrorString(status));
}

}  // namespace voxelscope::gpu
