#pragma once

#include "kernels/sparse/pipeline.hpp"

namespace voxelscope::gpu {

/// Makes sorted lists of sites on the device. Each call waits, since the host must learn the count. Each
/// level has a list of its own. CUB stays behind this class.
class SiteLists {
public:
  /// What a layer activates: a hash set drops the repeats, and the rest are sorted.
  DeviceSites activatedByHash(DeviceSites inputs, const SparseStep& step, Timeline& timeline);
  /// The same by the textbook: sort every candidate, and keep one of each.
  DeviceSites activatedBySort(DeviceSites inputs, const SparseStep& step, Timeline& timeline);
  /// The cells of a dense mask that are not 0.
  DeviceSites masked(const std::uint8_t* mask, const SiteSpace& space, Timeline& timeline);

  struct Sorted {
    const std::uint64_t* keys;
    const std::int32_t* rows;
  };
  /// For binary searches. It does not wait, and lasts until the next call.
  Sorted sorted(DeviceSites sites, const SiteSpace& space, cudaStream_t stream);

  /// For a level's list that is made elsewhere.
  Array<Site>& listOf(std::size_t level);

  std::size_t memoryBytes() const;

private:
  std::uint32_t awaitCount(Timeline& timeline);
  const std::uint64_t* sortKeys(std::size_t count, const SiteSpace& space, cudaStream_t stream);
  DeviceSites decode(const std::uint64_t* keys, std::uint32_t count, const SiteSpace& space,
                     std::size_t level, cudaStream_t stream);

  Array<std::uint64_t> m_keys;
  Array<std::uint64_t> m_other;
  Array<std::int32_t> m_rows;
  Array<char> m_storage;
  Array<std::uint32_t> m_count;
  PinnedArray<std::uint32_t> m_hostCount;
  std::vector<Array<Site>> m_lists;
};

}  // namespace voxelscope::gpu
