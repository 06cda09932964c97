#include "core/base/text.hpp"
#include "kernels/sparse/strided_books.cuh"

#include <cub/device/device_scan.cuh>
#include <cuda/std/bit>
#include <thrust/iterator/transform_iterator.h>

namespace voxelscope::gpu {
namespace {

struct CountBits {
  __host__ __device__ std::uint32_t operator()(std::uint32_t word) const { return cuda::std::popcount(word); }
};

struct Marks {
  DeviceSites inputs;
  KernelWindow window;
  SiteSpace out;
  std::uint32_t* words;
  const std::uint32_t* ranks;

  /// A thread takes one input and one line of taps along x. It calls `take(tap, site, key)` for the outputs
  /// that read it.
  template <class Take>
  __device__ __forceinline__ void forEachOutput(const Take& take) const {
    if (threadIndex() >= inputs.count) return;
    const Site in = inputs.sites[threadIndex()];
    const int first = static_cast<int>(blockIdx.y) * window.kernel.x;
    for (Vec3i tap = window.placeOf(first); tap.x < window.kernel.x; ++tap.x) {
      if (const Site site = window.outputOf(in, tap); out.contains(site))
        take(first + tap.x, site, static_cast<std::uint32_t>(out.keyOf(site)));
    }
  }
};

__global__ void markOutputs(Marks marks) {
  marks.forEachOutput(
      [&](int, Site, std::uint32_t key) { atomicOr(marks.words + key / 32, 1U << key % 32); });
}

/// Each of an output's inputs writes its site, and all write the same.
__global__ void enterInputs(Marks marks, Site* sites, std::uint32_t count, std::int32_t* book) {
  marks.forEachOutput([&](int tap, Site site, std::uint32_t key) {
    const std::uint32_t row = marks.ranks[key / 32] + __popc(marks.words[key / 32] & ((1U << key % 32) - 1));
    book[static_cast<std::size_t>(tap) * count + row] = static_cast<std::int32_t>(threadIndex());
    sites[row] = site;
  });
}

}  // namespace

bool StridedBooks::suits(DeviceSites inputs, const SparseStep& step) {
  return inputs.count > 0 && step.out.cells() < std::min(0x1p32, 32 * (0x1p20 + 16.0 * inputs.count));
}

DeviceSites StridedBooks::build(DeviceSites inputs, const SparseStep& step, Array<Site>& sites,
                                DeviceBook& book, Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  // The last word stays empty, so its rank is the count.
  const auto words = static_cast<std::uint32_t>(step.out.cells() / 32) + 2;
  const Marks marks{inputs, step.window, step.out, m_words.reserve(words), m_ranks.reserve(words)};
  const dim3 lines((inputs.count - 1) / kLaunchBlock + 1, step.window.taps() / step.window.kernel.x);
  CUDA_CALL(cudaMemsetAsync(marks.words, 0, words * sizeof(std::uint32_t), stream));
  markOutputs<<<lines, kLaunchBlock, 0, stream>>>(marks);
  checkLaunch();
  withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes,
                                         thrust::make_transform_iterator(marks.words, CountBits()),
                                         m_ranks.data(), words, stream);
  });
  copyAsync(m_count.reserve(1), marks.ranks + words - 1, 1, stream);
  timeline.wait();

  const std::uint32_t count = *m_count.data();
  if (count > kMostSites) throw Error("a layer would activate over " + formatCount(kMostSites, "site"));
  const DeviceSites outputs{sites.reserve(count), count};
  std::int32_t* entries = book.clear(count, step.window.taps(), stream);
  enterInputs<<<lines, kLaunchBlock, 0, stream>>>(marks, sites.data(), count, entries);
  checkLaunch();
  return outputs;
}

}  // namespace voxelscope::gpu
