#include "kernels/runtime/device.hpp"

#include "core/base/error.hpp"
#include "core/bench/lap.hpp"

#include <fmt/core.h>

#include <mutex>
#include <set>

namespace voxelscope::gpu {
namespace {

constexpr int kOldestCapability = 75;

std::string versionText(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void describeDevice(GpuInfo& info) {
  int driver = 0;
  CUDA_CALL(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Error("no NVIDIA driver was found; install one to use a GPU");
  info.driver = versionText(driver);

  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    throw Error(fmt::format("the NVIDIA driver supports CUDA {} and this build needs {}; update the driver",
                            info.driver, info.runtime));
  }
  if (status == cudaErrorNoDevice)
    throw Error("no NVIDIA GPU was found; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  if (status == cudaErrorSystemDriverMismatch || status == cudaErrorCompatNotSupportedOnDevice)
    throw Error("the NVIDIA driver's library and its kernel module differ in version; restart the machine");
  check(status, "cudaGetDeviceCount");

  cudaDeviceProp properties{};
  CUDA_CALL(cudaGetDeviceProperties(&properties, 0));
  info.name = properties.name;
  info.memoryBytes = properties.totalGlobalMem;
  info.computeCapability = fmt::format("{}.{}", properties.major, properties.minor);
  if (properties.cooperativeLaunch == 0 || properties.unifiedAddressing == 0) {
    throw Error(info.name + " lacks cooperative launch or unified addressing");
  }

  CUDA_CALL(cudaFree(nullptr));  // Creates the context.
  const cudaError_t loaded = loadProbeKernel();
  if (loaded != cudaSuccess && 10 * properties.major + properties.minor < kOldestCapability)
    throw Error(
        fmt::format("{} has compute capability {}, and the GPU backends need 7.5; use the cpu backend",
                    info.name, info.computeCapability));
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction ||
      loaded == cudaErrorJitCompilationDisabled || loaded == cudaErrorJitCompilerNotFound ||
      loaded == cudaErrorUnsupportedPtxVersion) {
    throw Error(fmt::format("this build has no code for {}; build with CMAKE_CUDA_ARCHITECTURES={}{}",
                            info.name, properties.major, properties.minor));
  }
  check(loaded, "cudaFuncGetAttributes");
}

class PinnedResource final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t) override {
    void* memory = nullptr;
    CUDA_CALL(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
    return memory;
  }
  void do_deallocate(void* memory, std::size_t, std::size_t) override { checkRelease(cudaFreeHost(memory)); }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

class PinnedIfPossibleResource final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    try {
      return pinnedMemory()->allocate(bytes, alignment);
    } catch (const Error&) {
      const std::lock_guard lock(m_mutex);
      return *m_ordinary.insert(std::pmr::new_delete_resource()->allocate(bytes, alignment)).first;
    }
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    const std::lock_guard lock(m_mutex);
    (m_ordinary.erase(memory) > 0 ? std::pmr::new_delete_resource() : pinnedMemory())
        ->deallocate(memory, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::mutex m_mutex;
  /// CUDA cannot be asked after a fault, or while the program exits.
  std::set<void*> m_ordinary;
};

}  // namespace

GpuInfo probeDevice() {
  const Stopwatch watch;
  GpuInfo info;
  info.runtime = versionText(CUDART_VERSION);
  try {
    describeDevice(info);
  } catch (const Error& failure) {
    info.unavailable = failure.what();
  }
  info.startupMs = watch.ms();
  return info;
}

int deviceAttribute(cudaDeviceAttr attribute) {
  int value = 0;
  CUDA_CALL(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

std::pmr::memory_resource* pinnedMemory() {
  static PinnedResource resource;
  return &resource;
}

std::pmr::memory_resource* pinnedIfPossible() {
  // Never destroyed, since a program's static clouds may outlive it.
  static auto* const resource = new PinnedIfPossibleResource;
  return resource;
}

bool isPinned(const void* memory) {
  cudaPointerAttributes attributes{};
  CUDA_CALL(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace voxelscope::gpu
