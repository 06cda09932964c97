#include "core/base/text.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/sparse/site_lists.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include <bit>

namespace voxelscope::gpu {
namespace {

constexpr unsigned long long kNoKey = ~0ULL;

__global__ void collectOnce(DeviceSites inputs, KernelWindow window, SiteSpace space, unsigned long long* set,
                            std::uint32_t mask, std::uint64_t* keys, std::uint32_t* count) {
  if (threadIndex() >= inputs.count) return;
  const SiteTable hash{nullptr, nullptr, mask};
  window.forEachOutput(inputs.sites[threadIndex()], space, [&](Site out) {
    const unsigned long long key = space.keyOf(out);
    for (std::uint32_t slot = hash.firstSlot(out);; slot = hash.nextSlot(slot)) {
      const unsigned long long before = atomicCAS(&set[slot], kNoKey, key);
      if (before == kNoKey) keys[atomicAdd(count, 1U)] = key;
      if (before == kNoKey || before == key) return;
    }
  });
}

__global__ void collectAll(DeviceSites inputs, KernelWindow window, SiteSpace space, std::uint64_t* keys,
                           std::uint32_t* count) {
  if (threadIndex() >= inputs.count) return;
  window.forEachOutput(inputs.sites[threadIndex()], space,
                       [&](Site out) { keys[atomicAdd(count, 1U)] = space.keyOf(out); });
}

__global__ void encodeSites(DeviceSites sites, SiteSpace space, std::uint64_t* keys, std::int32_t* rows) {
  const std::uint32_t i = threadIndex();
  if (i >= sites.count) return;
  keys[i] = space.keyOf(sites.sites[i]);
  rows[i] = static_cast<std::int32_t>(i);
}

__global__ void decodeKeys(const std::uint64_t* keys, std::uint32_t count, SiteSpace space, Site* sites) {
  if (threadIndex() < count) sites[threadIndex()] = space.siteOf(keys[threadIndex()]);
}

__global__ void countMasked(const std::uint8_t* mask, std::uint32_t cells, std::uint32_t* count) {
  const unsigned inBlock = __syncthreads_count(threadIndex() < cells && mask[threadIndex()] != 0);
  if (threadIdx.x == 0 && inBlock > 0) atomicAdd(count, inBlock);
}

int keyBits(const SiteSpace& space) {
  const Vec3i last = space.shape - Vec3i{1, 1, 1};
  return static_cast<int>(std::bit_width(space.keyOf({space.batches - 1, last.z, last.y, last.x}) | 1U));
}

std::size_t mostCandidates(DeviceSites inputs, const SparseStep& step) {
  const std::size_t most = inputs.count * step.mostOutputsOfOne();
  if (most > 4 * kMostSites)
    throw Declined("a layer could activate over " + formatCount(4 * kMostSites, "site"));
  return most;
}

}  // namespace

DeviceSites SiteLists::activatedByHash(DeviceSites inputs, const SparseStep& step, Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  const std::size_t most = std::min(mostCandidates(inputs, step), static_cast<std::size_t>(step.out.cells()));
  const std::size_t slots = std::bit_ceil(most + most / 4 + 1);
  CUDA_CALL(cudaMemsetAsync(m_other.reserve(slots), 0xff, slots * sizeof(std::uint64_t), stream));
  CUDA_CALL(cudaMemsetAsync(m_count.reserve(1), 0, sizeof(std::uint32_t), stream));
  launch(collectOnce, inputs.count, stream, inputs, step.window, step.out,
         reinterpret_cast<unsigned long long*>(m_other.data()), static_cast<std::uint32_t>(slots - 1),
         m_keys.reserve(most), m_count.data());
  const std::uint32_t count = awaitCount(timeline);
  return decode(sortKeys(count, step.out, stream), count, step.out, step.outLevel, stream);
}

DeviceSites SiteLists::activatedBySort(DeviceSites inputs, const SparseStep& step, Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  CUDA_CALL(cudaMemsetAsync(m_count.reserve(1), 0, sizeof(std::uint32_t), stream));
  launch(collectAll, inputs.count, stream, inputs, step.window, step.out,
         m_keys.reserve(mostCandidates(inputs, step)), m_count.data());
  const std::uint32_t candidates = awaitCount(timeline);
  const std::uint64_t* sorted = sortKeys(candidates, step.out, stream);
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(storage, bytes, sorted, m_keys.data(), m_count.data(),
                                     static_cast<int>(candidates), stream);
  });
  return decode(m_keys.data(), awaitCount(timeline), step.out, step.outLevel, stream);
}

DeviceSites SiteLists::masked(const std::uint8_t* mask, const SiteSpace& space, Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  const auto cells = static_cast<std::uint32_t>(space.cells());
  CUDA_CALL(cudaMemsetAsync(m_count.reserve(1), 0, sizeof(std::uint32_t), stream));
  launch(countMasked, cells, stream, mask, cells, m_count.data());
  const std::uint32_t count = awaitCount(timeline);
  m_keys.reserve(count);
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<std::uint64_t>(0), mask,
                                      m_keys.data(), m_count.data(), static_cast<int>(cells), stream);
  });
  return decode(m_keys.data(), count, space, 0, stream);
}

SiteLists::Sorted SiteLists::sorted(DeviceSites sites, const SiteSpace& space, cudaStream_t stream) {
  std::int32_t* rows = m_rows.reserve(2 * std::size_t{sites.count});
  launch(encodeSites, sites.count, stream, sites, space, m_keys.reserve(sites.count), rows);
  m_other.reserve(sites.count);
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, m_keys.data(), m_other.data(), rows,
                                           rows + sites.count, static_cast<int>(sites.count), 0,
                                           keyBits(space), stream);
  });
  return {m_other.data(), rows + sites.count};
}

Array<Site>& SiteLists::listOf(std::size_t level) {
  m_lists.resize(std::max(m_lists.size(), level + 1));
  return m_lists[level];
}

std::size_t SiteLists::memoryBytes() const {
  std::size_t bytes = m_keys.bytes() + m_other.bytes() + m_rows.bytes() + m_storage.bytes();
  for (const Array<Site>& list : m_lists) bytes += list.bytes();
  return bytes;
}

std::uint32_t SiteLists::awaitCount(Timeline& timeline) {
  copyAsync(m_hostCount.reserve(1), m_count.data(), 1, timeline.stream());
  timeline.wait();
  return *m_hostCount.data();
}

const std::uint64_t* SiteLists::sortKeys(std::size_t count, const SiteSpace& space, cudaStream_t stream) {
  m_other.reserve(count);
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, m_keys.data(), m_other.data(),
                                          static_cast<int>(count), 0, keyBits(space), stream);
  });
  return m_other.data();
}

DeviceSites SiteLists::decode(const std::uint64_t* keys, std::uint32_t count, const SiteSpace& space,
                              std::size_t level, cudaStream_t stream) {
  if (count > kMostSites) throw Error("a layer would activate over " + formatCount(kMostSites, "site"));
  Site* sites = listOf(level).reserve(count);
  launch(decodeKeys, count, stream, keys, count, space, sites);
  return {sites, count};
}

}  // namespace voxelscope::gpu
