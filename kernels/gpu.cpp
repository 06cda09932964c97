#include "kernels/gpu.hpp"

#include "core/base/text.hpp"
#include "kernels/device_arrays.hpp"

#ifdef VOXELSCOPE_WITH_CUDA
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/resources.hpp"
#endif

#include <atomic>
#include <cstdlib>

namespace voxelscope {

#ifdef VOXELSCOPE_WITH_CUDA

const GpuInfo& gpuInfo() {
  static const GpuInfo info = gpu::probeDevice();
  return info;
}

std::pmr::memory_resource* fastestHostMemory() {
  return gpuInfo().usable() && gpu::lossOfGpu().empty() ? gpu::pinnedIfPossible()
                                                        : std::pmr::new_delete_resource();
}

std::size_t limitGpuMemory(std::size_t bytes) {
  releaseIdleEstimators();  // They may be over the new limit.
  return gpu::limitDeviceBytes(bytes);
}

std::size_t peakGpuMemory(bool restart) {
  return gpu::peakDeviceBytes(restart);
}

std::shared_ptr<const void> copyToGpu(std::span<const std::byte> bytes) {
  if (!gpuInfo().usable()) throw Error(gpuInfo().unavailable);
  const auto copy = std::make_shared<gpu::Array<std::byte>>();
  const gpu::Stream stream;
  gpu::copyAsync(copy->reserve(bytes.size()), bytes.data(), bytes.size(), stream.get());
  stream.wait();
  return {copy, copy->data()};
}

#else

const GpuInfo& gpuInfo() {
  static const GpuInfo info{
      .unavailable = "this build has no CUDA; install the CUDA toolkit (12 or 13) and build again"};
  return info;
}

std::pmr::memory_resource* fastestHostMemory() {
  return std::pmr::new_delete_resource();
}

std::size_t limitGpuMemory(std::size_t bytes) {
  static std::atomic<std::size_t> limit = 0;
  return limit.exchange(bytes);
}

std::size_t peakGpuMemory(bool) {
  return 0;
}

std::shared_ptr<const void> copyToGpu(std::span<const std::byte>) {
  throw Error(gpuInfo().unavailable);
}

void unpackNormals(const DeviceNormals&, const DevicePoints&, double, const NormalArrays&) {
  throw Error(gpuInfo().unavailable);
}

#endif

void releaseKeptBuffers() {
  releaseIdleEstimators();
#ifdef VOXELSCOPE_WITH_CUDA
  gpu::releaseKeptBlocks();
#endif
}

// CUDA's own choice of a device holds for one thread alone, and not for a child such as PyTorch.
void chooseGpu(int number) {
  std::string card = std::to_string(number);
  const std::string refusal = "GPU " + card + " cannot be used: ";
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    const std::string listed = visible;
    const auto cards = split(listed, ',');
    if (listed.empty() || std::cmp_greater_equal(number, cards.size()))
      throw Error(refusal + "CUDA_VISIBLE_DEVICES names fewer cards");
    card = cards.at(number);
  } else {
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 0);
  }
  setenv("CUDA_VISIBLE_DEVICES", card.c_str(), 1);
  if (!gpuInfo().usable()) throw Error(refusal + gpuInfo().unavailable);
}

}  // namespace voxelscope
