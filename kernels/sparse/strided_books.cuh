#pragma once

#include "kernels/sparse/device_book.cuh"

namespace voxelscope::gpu {

/// The sites and the rule book of a layer that changes the sites, with no sort and no hash table. Inputs mark
/// their outputs in a bitmap of the grid, and an output's row is the number of bits before its own.
class StridedBooks {
public:
  /// Whether the bitmap is of a size in keeping with the inputs.
  static bool suits(DeviceSites inputs, const SparseStep& step);

  /// It waits, since the host must learn the count.
  DeviceSites build(DeviceSites inputs, const SparseStep& step, Array<Site>& sites, DeviceBook& book,
                    Timeline& timeline);

  std::size_t memoryBytes() const { return m_words.bytes() + m_ranks.bytes() + m_storage.bytes(); }

private:
  Array<std::uint32_t> m_words;
  Array<std::uint32_t> m_ranks;
  Array<char> m_storage;
  PinnedArray<std::uint32_t> m_count;
};

}  // namespace voxelscope::gpu
