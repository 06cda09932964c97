#include "kernels/runtime/device.hpp"

#include "core/base/error.hpp"
#include "core/timing/lap.hpp"

#include <fmt/core.h>

namespace voxelscope::gpu {
namespace {

constexpr int kOldestCapability = 75;

std::string versionText(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int currentDevice() {
  int device = 0;
  CUDA_CALL(cudaGetDevice(&device));
  return device;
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
  CUDA_CALL(cudaGetDeviceProperties(&properties, currentDevice()));
  info.name = properties.name;
  info.memoryBytes = properties.totalGlobalMem;
  info.computeCapability = fmt::format("{}.{}", properties.major, properties.minor);
  if (properties.unifiedAddressing == 0) throw Error(info.name + " lacks unified addressing");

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
  CUDA_CALL(cudaDeviceGetAttribute(&value, attribute, currentDevice()));
  return value;
}

}  // namespace voxelscope::gpu
