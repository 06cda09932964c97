#pragma once

#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

/// CUB's scan and sort for 32-bit values, with their scratch space. They take long to compile, so all share
/// these.
class Collectives {
public:
  /// Replaces `count` values by the sums of those before them, and writes the total after them.
  void sumBefore(std::uint32_t* values, std::uint32_t count, cudaStream_t stream);
  /// A stable sort on the keys' lowest bits.
  void sortPairs(const std::uint32_t* keys, const std::uint32_t* values, std::uint32_t* sortedKeys,
                 std::uint32_t* sortedValues, std::uint32_t count, int bits, cudaStream_t stream);
  /// Waits for a value on the device.
  std::uint32_t read(const std::uint32_t* value, Timeline& timeline);

  std::size_t bytes() const { return m_storage.bytes(); }

private:
  Array<char> m_storage;
  PinnedArray<std::uint32_t> m_value;
};

}  // namespace voxelscope::gpu
