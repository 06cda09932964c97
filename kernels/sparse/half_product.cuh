#pragma once

#include "core/sparse/job.hpp"
#include "kernels/sparse/rows.cuh"
#include "kernels/sparse/staging.cuh"

#include <cuda_fp16.h>

// The float16 product, on tensor cores with float32 sums. It computes the transpose, weights times features,
// since a lane's share of the right operand lies within one site's row. The order of the channels within a
// product is free, so the weights are laid out to let each lane gather that share straight from global memory
// in wide loads, and store its results in another. Only the weights pass through shared memory.
namespace voxelscope::gpu {

inline constexpr unsigned kMostHalfWarps = 16;

/// 16 x 16 weights times 16 channels of 8 sites. A lane gives four channels of site lane / 4, and gets two
/// channels of each of the sites 2 * (lane % 4) and the next.
__device__ __forceinline__ void multiplyTile(float (&sums)[4], uint4 weights, uint2 features) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(weights.x), "r"(weights.y), "r"(weights.z), "r"(weights.w), "r"(features.x), "r"(features.y));
#else
#pragma unroll
  for (int part = 0; part < 2; ++part)
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(part == 0 ? weights.x : weights.z), "r"(part == 0 ? weights.y : weights.w),
          "r"(part == 0 ? features.x : features.y));
#endif
}

/// As [blocks of 64 columns, taps, steps of 16 channels, tiles of 16 columns, lanes, 8].
inline std::vector<__half> halfWeights(const SparseStep& step, std::size_t inLength, std::size_t outLength) {
  const std::size_t tiles = std::min<std::size_t>(outLength, 64) / 16;
  const std::size_t stepsInLoad = inLength == 16 ? 1 : 2;
  const std::size_t steps = inLength / 16;
  std::vector<__half> packed;
  for (std::size_t block = 0; block < outLength; block += 16 * tiles) {
    for (std::size_t slice = 0; slice < step.window.taps() * steps; ++slice) {
      const std::size_t k = slice % steps;
      for (std::size_t i = 0; i < tiles * kWarp * 8; ++i) {
        const std::size_t lane = i / 8 % kWarp;
        const std::size_t to = block + (lane / 4 * tiles + i / (8 * kWarp)) * 2 + i / 2 % 2;
        const std::size_t from =
            ((k / stepsInLoad * 4 + lane % 4) * stepsInLoad + k % stepsInLoad) * 4 + i % 8 / 4 * 2 + i % 2;
        packed.emplace_back(
            to < step.outChannels && from < step.inChannels ? step.weight(to, slice / steps, from) : 0.0F);
      }
    }
  }
  return packed;
}

/// A warp's 32 output rows of 16 * kTiles columns, in four groups of eight rows.
template <int kSteps, int kTiles>
struct HalfTile {
  /// The weights of one tap for one chunk of 16 * kSteps channels.
  using Slab = uint4[kSteps][kTiles][kWarp];

  static constexpr int kStepsInLoad = kSteps == 1 ? 1 : 2;
  struct alignas(8 * kStepsInLoad) Load {
    uint2 steps[kStepsInLoad];
  };

  struct Gathered {
    Load loads[4][kSteps / kStepsInLoad];
    /// A bit for each row that has an input.
    unsigned fired;

    /// `read` is the input row of this lane's output row.
    __device__ __forceinline__ void gather(const Product<__half>& p, std::int32_t read, int chunk) {
      fired = __ballot_sync(kAllLanes, read != kNoRow);
#pragma unroll
      for (int group = 0; group < 4; ++group) {
        const std::int32_t row = __shfl_sync(kAllLanes, read, 8 * group + laneIndex() / 4);
        const auto* first = reinterpret_cast<const Load*>(p.in + static_cast<std::int64_t>(row) * p.inLength +
                                                          chunk * 16 * kSteps) +
                            laneIndex() % 4;
#pragma unroll
        for (int i = 0; i < kSteps / kStepsInLoad; ++i) {
          loads[group][i] = {};
          if (row != kNoRow) loads[group][i] = first[4 * i];
        }
      }
    }
  };

  float sums[4][kTiles][4];

  template <bool kSkips>
  __device__ __forceinline__ void multiply(const Gathered& x, const Slab& slab) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      uint4 weights[kTiles];
#pragma unroll
      for (int tile = 0; tile < kTiles; ++tile) weights[tile] = slab[step][tile][laneIndex()];
#pragma unroll
      for (int group = 0; group < 4; ++group) {
        if (kSkips && (x.fired & 0xffU << 8 * group) == 0) continue;
#pragma unroll
        for (int tile = 0; tile < kTiles; ++tile)
          multiplyTile(sums[group][tile], weights[tile],
                       x.loads[group][step / kStepsInLoad].steps[step % kStepsInLoad]);
      }
    }
  }

  template <class Rows>
  __device__ __forceinline__ void store(const Rows& rows, const Product<__half>& p) const {
    struct alignas(4 * kTiles) Pairs {
      __half2 values[kTiles];
    };
    const unsigned column = (blockIdx.y * 8 + laneIndex() / 4) * 2 * kTiles;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const std::uint32_t out = threadIndex() - laneIndex() + i / 2 * 8 + laneIndex() % 4 * 2 + i % 2;
      if (out >= rows.count) continue;
      Pairs result{};
      if (rows.active(out)) {
#pragma unroll
        for (int tile = 0; tile < kTiles; ++tile) {
          const float2 bias = __ldg(reinterpret_cast<const float2*>(p.bias + column) + tile);
          const float* sum = sums[i / 2][tile];
          result.values[tile] = __floats2half2_rn(p.finish(sum[i % 2] + bias.x, column + 2 * tile),
                                                  p.finish(sum[2 + i % 2] + bias.y, column + 2 * tile + 1));
        }
      }
      *reinterpret_cast<Pairs*>(p.out + std::size_t{out} * p.outLength + column) = result;
    }
  }
};

/// The block copies `group` slabs at a time into one half of its shared memory while it uses the other. A
/// warp takes as many slabs at once as make 64 channels, so that their gathers are in flight together, and
/// skips those whose tap fires for none of its rows.
template <int kSteps, int kTiles, class Rows>
__global__ void __launch_bounds__(kMostHalfWarps* kWarp, 1)
    halfProduct(const __grid_constant__ Rows rows, Product<__half> p, int group) {
  using Tile = HalfTile<kSteps, kTiles>;
  using Slab = typename Tile::Slab;
  constexpr int kAtOnce = 4 / kSteps;
  extern __shared__ uint4 shared[];
  const int chunks = kSteps == 4 ? p.inLength / 64 : 1;
  const int slabs = rows.taps * chunks;
  const auto halfOf = [&](int start) { return reinterpret_cast<Slab*>(shared) + start % (2 * group); };
  const auto stage = [&](int start) {
    if (start < slabs)
      copyToShared(halfOf(start), reinterpret_cast<const Slab*>(p.weights) + blockIdx.y * slabs + start,
                   min(group, slabs - start) * static_cast<int>(sizeof(Slab)));
  };
  const auto reader = rows.of(threadIndex());
  std::int32_t reads[kAtOnce];
  const auto readAhead = [&](int first) {
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i)
      reads[i] = first + i < slabs ? reader(chunks == 1 ? first + i : (first + i) / chunks) : kNoRow;
  };
  readAhead(0);
  stage(0);
  reader.prefetch(rows.taps);
  prefetchShare(p.in, sizeof(__half) * p.inRows * p.inLength);
  prefetchShare(p.weights, sizeof(__half) * rows.taps * p.inLength * p.outLength);

  Tile tile{};
  for (int start = 0; start < slabs; start += group) {
    awaitCopies();
    stage(start + group);
    const Slab* staged = halfOf(start);
    for (int first = start; first < min(start + group, slabs); first += kAtOnce, staged += kAtOnce) {
      typename Tile::Gathered x[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) x[i].gather(p, reads[i], chunks == 1 ? 0 : (first + i) % chunks);
      readAhead(first + kAtOnce);
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        if (x[i].fired != 0) tile.template multiply<Rows::kSparse>(x[i], staged[i]);
      }
    }
  }
  tile.store(rows, p);
}

template <int kSteps, int kTiles, class Rows>
void launchHalfProduct(const Rows& rows, const Product<__half>& p, cudaStream_t stream) {
  constexpr auto kKernel = halfProduct<kSteps, kTiles, Rows>;
  constexpr int kSlabBytes = sizeof(typename HalfTile<kSteps, kTiles>::Slab);
  constexpr int kAtOnce = 4 / kSteps;
  static const int room = allowMostSharedMemory(kKernel);
  static const unsigned processors = deviceAttribute(cudaDevAttrMultiProcessorCount);
  const unsigned columnBlocks = p.outLength / (16 * kTiles);
  const unsigned tiles = (rows.count + kWarp - 1) / kWarp;
  // One block for each multiprocessor copies the weights least often. More work than that is better cut
  // small, so that one block's start overlaps another's products.
  const unsigned even = (tiles * columnBlocks + processors - 1) / processors;
  const bool once = even <= kMostHalfWarps;
  const unsigned warps = once ? std::max(even, 4U) : kMostHalfWarps / 2;
  const int slabs = rows.taps * p.inLength / (16 * kSteps);
  const int group = std::max(1, room / (once ? 2 : 5) / (kSlabBytes * kAtOnce)) * kAtOnce;
  const dim3 blocks((tiles + warps - 1) / warps, columnBlocks);
  kKernel<<<blocks, warps * kWarp, std::min(slabs, 2 * group) * kSlabBytes, stream>>>(rows, p, group);
}

}  // namespace voxelscope::gpu
