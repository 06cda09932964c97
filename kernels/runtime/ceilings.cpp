#include "kernels/runtime/ceilings.hpp"

#include "kernels/runtime/timeline.hpp"

#include <mutex>

namespace voxelscope::gpu {

GpuCeilings measureCeilings() {
  constexpr std::size_t kOnDevice = std::size_t{256} << 20U;
  constexpr std::size_t kTransferred = std::size_t{64} << 20U;
  Array<char> device;
  PinnedArray<char> host;
  Timeline timeline;
  const CacheFlusher flusher;
  CUDA_CALL(cudaMemsetAsync(device.reserve(2 * kOnDevice), 1, 2 * kOnDevice, timeline.stream()));
  host.reserve(kTransferred);
  const auto rate = [&](char* to, const char* from, std::size_t bytes) {
    const auto copy = [&] {
      flusher.queueFlush(timeline.stream());
      timeline.begin(Timeline::Detail::Whole);
      copyAsync(to, from, bytes, timeline.stream());
      timeline.wait();
      return timeline.lap();
    };
    return Bandwidth{
        {}, static_cast<double>(bytes), repeat(copy, {.warmup = 2, .iterations = 9}, {}, {}).ms.median}
        .achieved();
  };
  const double download = rate(host.data(), device.data(), kTransferred);
  return {rate(device.data(), host.data(), kTransferred), download,
          2 * rate(device.data() + kOnDevice, device.data(), kOnDevice)};
}

GpuCeilings knownCeilings() {
  static std::mutex mutex;
  static GpuCeilings ceilings;
  const std::lock_guard lock(mutex);
  try {
    if (ceilings.device == 0) ceilings = measureCeilings();
  } catch (const OutOfMemory&) {
    return {};
  }
  return ceilings;
}

}  // namespace voxelscope::gpu
