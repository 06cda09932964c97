#include "kernels/sparse/device_book.cuh"
#include "kernels/sparse/elementwise.cuh"

#include <bit>

namespace voxelscope::gpu {
namespace {

constexpr unsigned kKindBits = 12;
constexpr unsigned kKinds = 1U << kKindBits;
constexpr unsigned kPlacingBlock = kKinds / 4;

__global__ void turnBook(BookRows rows, std::uint32_t inputs, std::int32_t* turned) {
  const std::size_t tap = wideThreadIndex() / rows.count;
  if (tap >= static_cast<std::size_t>(rows.taps)) return;
  if (const std::int32_t in = rows.book[wideThreadIndex()]; in != kNoRow)
    turned[tap * inputs + in] = static_cast<std::int32_t>(wideThreadIndex() - tap * rows.count);
}

/// Each set of nine lines, ranked by how many it has.
struct LineRanks {
  std::uint16_t of[512]{};

  constexpr LineRanks() {
    std::uint16_t next = 0;
    for (int count = 0; count <= 9; ++count) {
      for (unsigned lines = 0; lines < 512; ++lines) {
        if (std::popcount(lines) == count) of[lines] = next++;
      }
    }
  }
};

__device__ constexpr LineRanks kLineRanks;

/// For a 3 x 3 x 3 kernel: which of its nine lines along x have an input, and which of its three planes
/// across them. On scans that groups rows better than sorting by the taps themselves. The fullest come first.
__device__ unsigned kindOf(unsigned fired, int taps) {
  unsigned lines = 0;
#pragma unroll
  for (int line = 0; line < 9; ++line) lines |= (fired >> 3 * line & 7) != 0 ? 1U << line : 0;
  unsigned kind = 8 * kLineRanks.of[lines];
#pragma unroll
  for (int x = 0; x < 3; ++x) kind |= (fired >> x & 0111111111) != 0 ? 1U << x : 0;
  return kKinds - 1 - (taps <= kKindBits ? fired : kind);
}

/// The first half of a counting sort. The order within a kind is left to chance, and changes no result.
__global__ void rankRows(BookRows rows, std::uint32_t* counts, uint2* ranked) {
  const auto reader = rows.of(threadIndex());
  unsigned fired = 0;
#pragma unroll 27
  for (int tap = 0; tap < rows.taps; ++tap) fired |= reader(tap) != kNoRow ? 1U << tap % 32 : 0;
  const unsigned kind = threadIndex() < rows.count ? kindOf(fired, rows.taps) : kKinds;
  const unsigned alike = __match_any_sync(kAllLanes, kind);
  const unsigned before = __popc(alike & ((1U << laneIndex()) - 1));
  const unsigned first = before == 0 && kind < kKinds ? atomicAdd(counts + kind, __popc(alike)) : 0;
  const unsigned rank = __shfl_sync(kAllLanes, first, __ffs(alike) - 1) + before;
  if (threadIndex() < rows.count) ranked[threadIndex()] = {fired, rank};
}

/// Each block adds up the counts for itself, and the first clears the next call's. Both are quicker than a
/// launch.
__global__ void __launch_bounds__(kPlacingBlock)
    placeRows(BookRows rows, const uint4* counts, uint4* nextCounts, const uint2* ranked, SortedRow* order) {
  __shared__ uint4 starts[kPlacingBlock];
  __shared__ unsigned ofWarps[kPlacingBlock / kWarp];
  const uint2 own = ranked[min(threadIndex(), rows.count - 1)];
  const uint4 four = counts[threadIdx.x];
  if (blockIdx.x == 0) nextCounts[threadIdx.x] = {};
  const unsigned total = four.x + four.y + four.z + four.w;
  const unsigned through = warpPrefixSum(total);
  if (laneIndex() == kWarp - 1) ofWarps[threadIdx.x / kWarp] = through;
  __syncthreads();
  const unsigned first =
      warpSum(laneIndex() < threadIdx.x / kWarp ? ofWarps[laneIndex()] : 0) + through - total;
  starts[threadIdx.x] = {first, first + four.x, first + four.x + four.y, first + total - four.w};
  __syncthreads();
  if (threadIndex() < rows.count)
    order[reinterpret_cast<const unsigned*>(starts)[kindOf(own.x, rows.taps)] + own.y] = {threadIndex(),
                                                                                          own.x};
}

}  // namespace

std::int32_t* DeviceBook::reshape(std::uint32_t outputs, int taps) {
  m_rows = {m_entries.reserve(std::size_t{outputs} * taps), outputs, taps};
  return m_entries.data();
}

std::int32_t* DeviceBook::clear(std::uint32_t outputs, int taps, cudaStream_t stream) {
  std::int32_t* entries = reshape(outputs, taps);
  if (outputs > 0) CUDA_CALL(cudaMemsetAsync(entries, 0xff, sizeof(std::int32_t) * outputs * taps, stream));
  return entries;
}

void DeviceBook::turn(const BookRows& book, std::uint32_t inputs, cudaStream_t stream) {
  launch(turnBook, std::size_t{book.count} * book.taps, stream, book, inputs,
         clear(inputs, book.taps, stream));
}

void DeviceBook::sortRows(cudaStream_t stream) {
  if (m_rows.count == 0 || m_rows.taps == 1) return;
  if (m_counts.capacity() == 0)
    CUDA_CALL(cudaMemsetAsync(m_counts.reserve(2 * kKinds), 0, 2 * kKinds * sizeof(std::uint32_t), stream));
  m_ranked.reserve(m_rows.count);
  m_order.reserve(m_rows.count);
  std::uint32_t* counts = m_counts.data() + std::exchange(m_firstCount, kKinds - m_firstCount);
  launch(rankRows, m_rows.count, stream, m_rows, counts, m_ranked.data());
  placeRows<<<(m_rows.count - 1) / kPlacingBlock + 1, kPlacingBlock, 0, stream>>>(
      m_rows, reinterpret_cast<const uint4*>(counts),
      reinterpret_cast<uint4*>(m_counts.data() + m_firstCount), m_ranked.data(), m_order.data());
  checkLaunch();
  m_rows.order = m_order.data();
}

}  // namespace voxelscope::gpu
