#pragma once

#include "core/sparse/job.hpp"
#include "kernels/sparse/float_product.cuh"

#include <cuda_fp16.h>

// The float16 product, on tensor cores with float32 sums. The order of the channels within a product is free,
// so the weights are laid out to let each lane gather its operand straight from global memory in one wide
// load, and store its results in another. No feature passes through shared memory.
namespace voxelscope::gpu {

/// 16 x 16 features times 16 x 8 weights. A lane holds two pairs of channels of the rows lane / 4 and 8
/// further.
__device__ __forceinline__ void multiplyTile(float (&sums)[4], uint2 upper, uint2 lower, uint2 weights) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(weights.x), "r"(weights.y));
#else
#pragma unroll
  for (int part = 0; part < 2; ++part)
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(part == 0 ? upper.x : upper.y), "r"(part == 0 ? lower.x : lower.y),
          "r"(part == 0 ? weights.x : weights.y));
#endif
}

/// A lane's share of 16 channels for each step.
template <int kSteps>
struct alignas(8 * kSteps) Operand {
  uint2 steps[kSteps];
};

/// As [blocks of columns, taps, chunks of channels, tiles, lanes] of Operand.
inline std::vector<__half> halfWeights(const SparseStep& step, std::size_t inLength, std::size_t outLength) {
  const std::size_t chunk = std::min<std::size_t>(inLength, 32);
  const std::size_t columns = std::min<std::size_t>(outLength, 64);
  const std::size_t tiles = columns / 8;
  std::vector<__half> packed;
  for (std::size_t block = 0; block < outLength; block += columns) {
    for (std::size_t row = 0; row < step.window.taps() * inLength; row += chunk) {
      for (std::size_t slot = 0; slot < tiles * kWarp; ++slot) {
        const std::size_t inTile = slot % kWarp / 4;
        const std::size_t to = block + inTile / 2 * 2 * tiles + slot / kWarp * 2 + inTile % 2;
        for (std::size_t i = 0; i < chunk / 4; ++i) {
          const std::size_t from = row % inLength + slot % 4 * (chunk / 4) + i;
          packed.emplace_back(
              to < step.outChannels && from < step.inChannels ? step.weight(to, row / inLength, from) : 0.0F);
        }
      }
    }
  }
  return packed;
}

/// Asks for this thread's share of an array, so that later gathers find it in the L2 cache.
__device__ __forceinline__ void prefetchShare(const void* start, std::size_t bytes) {
  constexpr std::size_t kLine = 128;
  if (threadIndex() * kLine < bytes)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(start) + threadIndex() * kLine));
}

/// A warp's 32 output rows of 8 * kTiles columns.
template <int kSteps, int kTiles>
struct HalfTile {
  using Gathered = Operand<kSteps>[4];

  float sums[2][kTiles][4];

  /// `reads` holds the warp's input rows for one tap.
  static __device__ __forceinline__ void gather(const Product<__half>& p, const std::int32_t* reads,
                                                int chunk, Gathered& x) {
    const int4 four = reinterpret_cast<const int4*>(reads)[laneIndex() / 4];
    const std::int32_t rows[4]{four.x, four.y, four.z, four.w};
#pragma unroll
    for (int r = 0; r < 4; ++r) {
      x[r] = {};
      if (rows[r] != kNoRow)
        x[r] = reinterpret_cast<const Operand<kSteps>*>(p.in + static_cast<std::size_t>(rows[r]) *
                                                                   p.inLength)[4 * chunk + laneIndex() % 4];
    }
  }

  __device__ __forceinline__ void multiply(const Gathered& x, const Operand<kSteps>* weights) {
#pragma unroll
    for (int tile = 0; tile < kTiles; ++tile) {
      const Operand<kSteps> w = weights[tile * kWarp];
#pragma unroll
      for (int i = 0; i < 2 * kSteps; ++i)
        multiplyTile(sums[i % 2][tile], x[i % 2 * 2].steps[i / 2], x[i % 2 * 2 + 1].steps[i / 2],
                     w.steps[i / 2]);
    }
  }

  template <class Rows>
  __device__ __forceinline__ void store(const Rows& rows, const Product<__half>& p) const {
    struct alignas(kTiles >= 4 ? 16 : 8) Pairs {
      __half2 values[kTiles];
    };
    const unsigned column = (blockIdx.y * 4 + laneIndex() % 4) * 2 * kTiles;
#pragma unroll
    for (int r = 0; r < 4; ++r) {
      const std::uint32_t out = threadIndex() - laneIndex() % 4 + r;
      if (out >= rows.count) continue;
      Pairs result{};
      if (rows.active(out)) {
#pragma unroll
        for (int tile = 0; tile < kTiles; ++tile) {
          const float2 bias = __ldg(reinterpret_cast<const float2*>(p.bias + column) + tile);
          const float* sum = &sums[r / 2][tile][r % 2 * 2];
          result.values[tile] = __floats2half2_rn(sum[0] + bias.x, sum[1] + bias.y);
        }
      }
      *reinterpret_cast<Pairs*>(p.out + std::size_t{out} * p.outLength + column) = result;
    }
  }
};

/// Skips the taps that fire for none of the warp's rows, and gathers the next chunk while it multiplies one.
template <int kSteps, int kTiles, class Rows>
__global__ void __launch_bounds__(kProductWarps* kWarp, 4)
    halfProduct(const __grid_constant__ Rows rows, Product<__half> p) {
  using Tile = HalfTile<kSteps, kTiles>;
  constexpr int kTapsAtOnce = 27;
  __shared__ __align__(16) std::int32_t allReads[kProductWarps][kTapsAtOnce][kWarp];
  auto& reads = allReads[threadIdx.x / kWarp];
  const int chunks = p.inLength / (16 * kSteps);
  const auto* weights = reinterpret_cast<const Operand<kSteps>*>(p.weights) +
                        std::size_t{blockIdx.y} * rows.taps * chunks * kTiles * kWarp + laneIndex();
  prefetchShare(p.in, sizeof(__half) * p.inRows * p.inLength);
  prefetchShare(p.weights, sizeof(__half) * rows.taps * p.inLength * p.outLength);

  Tile tile{};
  for (int first = 0; first < rows.taps; first += kTapsAtOnce) {
    const auto reader = rows.of(threadIndex());
    unsigned fired = 0;
    __syncwarp();
#pragma unroll
    for (int tap = 0; tap < kTapsAtOnce; ++tap) {
      const std::int32_t read = first + tap < rows.taps ? reader(first + tap) : kNoRow;
      reads[tap][laneIndex()] = read;
      fired |= read != kNoRow ? 1U << tap : 0;
    }
    fired = warpOr(fired);
    __syncwarp();

    int chunk = 0;
    const auto gatherNext = [&](typename Tile::Gathered& x) -> int {
      if (fired == 0) return -1;
      const int tap = __ffs(static_cast<int>(fired)) - 1;
      Tile::gather(p, reads[tap], chunk, x);
      const int place = (first + tap) * chunks + chunk;
      if (++chunk == chunks) {
        chunk = 0;
        fired &= fired - 1;
      }
      return place;
    };
    typename Tile::Gathered even;
    typename Tile::Gathered odd;
    for (int now = gatherNext(even); now >= 0;) {
      const int next = gatherNext(odd);
      tile.multiply(even, weights + now * (kTiles * kWarp));
      if (next < 0) break;
      now = gatherNext(even);
      tile.multiply(odd, weights + next * (kTiles * kWarp));
    }
  }
  tile.store(rows, p);
}

}  // namespace voxelscope::gpu
