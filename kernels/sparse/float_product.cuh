#pragma once

#include "kernels/sparse/rows.cuh"
#include "kernels/sparse/staging.cuh"

// The float32 products, on the ordinary cores: tensor cores would round their inputs.
namespace voxelscope::gpu {

inline constexpr unsigned kProductWarps = 4;

__device__ __forceinline__ void addScaled(float4& sum, float x, float4 w) {
  sum = {fmaf(x, w.x, sum.x), fmaf(x, w.y, sum.y), fmaf(x, w.z, sum.z), fmaf(x, w.w, sum.w)};
}

/// Four channels of a row, times their four rows of weights.
__device__ __forceinline__ void addProducts(float4& sum, float4 x, const float4 (&w)[4]) {
  addScaled(sum, x.x, w[0]);
  addScaled(sum, x.y, w[1]);
  addScaled(sum, x.z, w[2]);
  addScaled(sum, x.w, w[3]);
}

/// A block's shared memory, for its output rows of kColumns.
template <int kColumns>
struct FloatBlock {
  static constexpr int kOwned = kProductWarps * kWarp;
  static constexpr int kQuads = kColumns / 4;
  static constexpr int kAtOnce = kColumns == 64 ? 32 : 64;
  static constexpr int kDepth = kColumns;
  /// Of those at once, for each thread.
  static constexpr int kRows = kAtOnce * kQuads / kOwned;

  float4 sums[kOwned][kQuads];
  float4 weights[kDepth][kQuads];
  /// The spare column moves each row to other banks.
  float4 inputs[kAtOnce][kDepth / 4 + 1];
  /// A ring of (input row, owned row), and how many it has ever had.
  int2 pairs[kOwned];
  unsigned pushed;

  __device__ void loadWeights(const Product<float>& p, int tap, int from, int depth) {
    const float* first =
        p.weights + (static_cast<std::size_t>(tap) * p.inLength + from) * p.outLength + blockIdx.y * kColumns;
    for (int i = threadIdx.x; i < depth * kQuads; i += kOwned)
      copy16(&weights[i / kQuads][i % kQuads], first + i / kQuads * p.outLength + i % kQuads * 4);
  }

  __device__ void loadInputs(const Product<float>& p, unsigned first, int count, int from, int depth) {
    for (int i = threadIdx.x; i < count * (kDepth / 4); i += kOwned) {
      const int row = i / (kDepth / 4);
      if (const int quad = i % (kDepth / 4); 4 * quad < depth)
        copy16(
            &inputs[row][quad],
            p.in + static_cast<std::size_t>(pairs[(first + row) % kOwned].x) * p.inLength + from + 4 * quad);
    }
  }

  __device__ void multiply(unsigned first, int count, int depth) {
    const int row = threadIdx.x / kQuads * kRows;
    const int quad = threadIdx.x % kQuads;
    if (row >= count) return;
    float4 own[kRows]{};
#pragma unroll 4
    for (int k = 0; k < depth; k += 4) {
      const float4 w[4]{weights[k][quad], weights[k + 1][quad], weights[k + 2][quad], weights[k + 3][quad]};
#pragma unroll
      for (int r = 0; r < kRows; ++r) addProducts(own[r], inputs[min(row + r, count - 1)][k / 4], w);
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      if (row + r < count) addScaled(sums[pairs[(first + row + r) % kOwned].y][quad], 1, own[r]);
    }
  }
};

/// A block owns 128 output rows. For each tap it packs the rows that have an input together, and multiplies
/// those alone. Taps go in order, so every run gives the same bits.
template <int kColumns>
__global__ void __launch_bounds__(kProductWarps* kWarp, 4) floatProduct(BookRows rows, Product<float> p) {
  using Block = FloatBlock<kColumns>;
  extern __shared__ uint4 shared[];
  Block& block = *reinterpret_cast<Block*>(shared);
  const unsigned column = blockIdx.y * kColumns + threadIdx.x % Block::kQuads * 4;
  for (int i = threadIdx.x; i < Block::kOwned * Block::kQuads; i += Block::kOwned)
    block.sums[i / Block::kQuads][i % Block::kQuads] = *reinterpret_cast<const float4*>(p.bias + column);
  if (threadIdx.x == 0) block.pushed = 0;
  prefetchShare(p.in, sizeof(float) * p.inRows * p.inLength, 2);
  __syncthreads();

  const int channels = (p.inChannels + 3) / 4 * 4;
  const auto reader = rows.of(threadIndex());
  reader.prefetch(rows.taps);
  prefetchShare(p.weights, sizeof(float) * rows.taps * p.inLength * p.outLength);
  std::int32_t next = reader(0);
  unsigned first = 0;
  for (int tap = 0; tap < rows.taps; ++tap) {
    const std::int32_t read = next;
    if (tap + 1 < rows.taps) next = reader(tap + 1);
    if (read != kNoRow)
      block.pairs[atomicAdd(&block.pushed, 1U) % Block::kOwned] = {read, static_cast<int>(threadIdx.x)};
    const int count = __syncthreads_count(read != kNoRow);
    for (int from = 0; count > 0 && from < channels; from += Block::kDepth) {
      const int depth = min(Block::kDepth, channels - from);
      block.loadWeights(p, tap, from, depth);
      for (int done = 0; done < count; done += Block::kAtOnce) {
        block.loadInputs(p, first + done, min(Block::kAtOnce, count - done), from, depth);
        awaitCopies();
        block.multiply(first + done, min(Block::kAtOnce, count - done), depth);
        __syncthreads();
      }
    }
    first += count;
  }
  for (int i = threadIdx.x; i < Block::kOwned * Block::kQuads; i += Block::kOwned) {
    const std::size_t out = blockIdx.x * Block::kOwned + i / Block::kQuads;
    if (out < rows.count)
      *reinterpret_cast<float4*>(p.out + out * p.outLength + column) =
          p.finish(block.sums[i / Block::kQuads][i % Block::kQuads], column);
  }
}

/// Adds kRows input rows times one tap's weights, for kQuads groups of four columns that lie kApart apart.
template <int kRows, int kQuads, int kApart>
__device__ __forceinline__ void multiplyRows(const Product<float>& p, const std::int32_t (&rows)[kRows],
                                             int tap, int column, float4 (&sums)[kRows][kQuads]) {
  const float* weights = p.weights + static_cast<std::size_t>(tap) * p.inLength * p.outLength + column;
#pragma unroll(kRows* kQuads > 8 ? 1 : 4)
  for (int from = 0; from < p.inChannels; from += 4) {
    float4 w[kQuads][4];
#pragma unroll
    for (int k = 0; k < 4 * kQuads; ++k)
      w[k / 4][k % 4] =
          __ldg(reinterpret_cast<const float4*>(weights + (from + k % 4) * p.outLength + k / 4 * kApart));
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const float4 x = rows[r] == kNoRow ? float4{}
                                         : __ldg(reinterpret_cast<const float4*>(
                                               p.in + static_cast<std::size_t>(rows[r]) * p.inLength + from));
#pragma unroll
      for (int q = 0; q < kQuads; ++q) addProducts(sums[r][q], x, w[q]);
    }
  }
}

/// In a grid every tap fires, so a thread keeps its share of the warp's 32 rows in registers throughout.
template <int kColumns>
__global__ void __launch_bounds__(kProductWarps* kWarp, 3)
    floatProduct(const __grid_constant__ GridRows rows, Product<float> p) {
  constexpr int kQuads = kColumns == 64 ? 2 : 1;
  constexpr int kTeam = kColumns / 4 / kQuads;
  const int lane = static_cast<int>(laneIndex());
  const int team = lane / kTeam;
  const int column = static_cast<int>(blockIdx.y) * kColumns + 4 * (lane % kTeam);
  float4 sums[kTeam][kQuads];
#pragma unroll
  for (int i = 0; i < kTeam * kQuads; ++i)
    sums[i / kQuads][i % kQuads] = *reinterpret_cast<const float4*>(p.bias + column + i % kQuads * 4 * kTeam);

  const auto reader = rows.of(threadIndex());
  for (int tap = 0; tap < rows.taps; ++tap) {
    const std::int32_t read = reader(tap);
    std::int32_t inputs[kTeam];
#pragma unroll
    for (int r = 0; r < kTeam; ++r) inputs[r] = __shfl_sync(kAllLanes, read, r * (kWarp / kTeam) + team);
    multiplyRows<kTeam, kQuads, 4 * kTeam>(p, inputs, tap, column, sums);
  }
#pragma unroll
  for (int i = 0; i < kTeam * kQuads; ++i) {
    const std::uint32_t out = threadIndex() - lane + i / kQuads * (kWarp / kTeam) + team;
    if (out < rows.count)
      *reinterpret_cast<float4*>(p.out + std::size_t{out} * p.outLength + column + i % kQuads * 4 * kTeam) =
          rows.active(out) ? p.finish(sums[i / kQuads][i % kQuads], column + i % kQuads * 4 * kTeam)
                           : float4{};
  }
}

template <int kColumns, class Rows>
void launchFloatProduct(const Rows& rows, const Product<float>& p, cudaStream_t stream) {
  constexpr unsigned kThreads = kProductWarps * kWarp;
  constexpr bool kSparse = Rows::kSparse;
  void (*const kernel)(Rows, Product<float>) = floatProduct<kColumns>;
  [[maybe_unused]] static const int room = kSparse ? allowMostSharedMemory(kernel) : 0;
  const dim3 blocks((rows.count + kThreads - 1) / kThreads, p.outLength / kColumns);
  kernel<<<blocks, kThreads, kSparse ? sizeof(FloatBlock<kColumns>) : 0, stream>>>(rows, p);
}

}  // namespace voxelscope::gpu
