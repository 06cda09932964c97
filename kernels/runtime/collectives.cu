#include "kernels/runtime/collectives.hpp"
#include "kernels/runtime/launch.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace voxelscope::gpu {

void Collectives::sumBefore(std::uint32_t* values, std::uint32_t count, cudaStream_t stream) {
  // The last value is in no sum, but is read.
  CUDA_CALL(cudaMemsetAsync(values + count, 0, sizeof(std::uint32_t), stream));
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, values, values, count + 1, stream);
  });
}

void Collectives::sortPairs(const std::uint32_t* keys, const std::uint32_t* values, std::uint32_t* sortedKeys,
                            std::uint32_t* sortedValues, std::uint32_t count, int bits, cudaStream_t stream) {
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sortedKeys, values, sortedValues, count, 0,
                                           bits, stream);
  });
}

std::uint32_t Collectives::read(const std::uint32_t* value, Timeline& timeline) {
  copyAsync(m_value.reserve(1), value, 1, timeline.stream());
  timeline.wait();
  return *m_value.data();
}

}  // namespace voxelscope::gpu
