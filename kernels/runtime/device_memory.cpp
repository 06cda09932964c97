#include "kernels/runtime/device_memory.hpp"

#include "kernels/runtime/cuda_call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

namespace voxelscope::gpu {
namespace {

struct Account {
  std::mutex mutex;
  std::size_t limit = 0;
  std::size_t held = 0;
  std::size_t peak = 0;

  std::size_t allowed() const { return limit == 0 ? SIZE_MAX : limit - std::min(limit, held); }
};

constinit Account account;

}  // namespace

void FreeOnDevice::operator()(void* memory) const noexcept {
  checkRelease(cudaFree(memory));
  const std::lock_guard lock(account.mutex);
  account.held -= bytes;
}

DeviceMemory allocateOnDevice(std::size_t bytes) {
  const std::lock_guard lock(account.mutex);
  if (bytes > account.allowed())
    throw OutOfMemory(fmt::format(
        "this needs more than the {} MB of GPU memory that --gpu-memory allows; raise that, or use a smaller "
        "input or the cpu backend",
        account.limit / 1'000'000));
  void* memory = nullptr;
  CUDA_CALL(cudaMalloc(&memory, bytes));
  account.held += bytes;
  account.peak = std::max(account.peak, account.held);
  return {memory, {bytes}};
}

std::size_t freeDeviceBytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CALL(cudaMemGetInfo(&free, &total));
  const std::lock_guard lock(account.mutex);
  return std::min(free, account.allowed());
}

std::size_t limitDeviceBytes(std::size_t bytes) {
  const std::lock_guard lock(account.mutex);
  return std::exchange(account.limit, bytes);
}

std::size_t peakDeviceBytes(bool restart) {
  const std::lock_guard lock(account.mutex);
  if (restart) account.peak = account.held;
  return account.peak;
}

}  // namespace voxelscope::gpu
