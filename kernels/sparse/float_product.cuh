#pragma once

#include "kernels/sparse/rows.cuh"

// The float32 products, on the ordinary cores: tensor cores would round their inputs.
namespace voxelscope::gpu {

inline constexpr unsigned kProductWarps = 4;

__device__ __forceinline__ void addScaled(float4& sum, float x, float4 w) {
  sum = {fmaf(x, w.x, sum.x), fmaf(x, w.y, sum.y), fmaf(x, w.z, sum.z), fmaf(x, w.w, sum.w)};
}

/// Adds kRows input rows times one tap's weights, for kQuads groups of four columns that lie kApart apart.
template <int kRows, int kQuads, int kApart>
__device__ __forceinline__ void multiplyRows(const Product<float>& p, const std::int32_t (&rows)[kRows],
                                             int tap, int column, float4 (&sums)[kRows][kQuads]) {
  const float* weights = p.weights + static_cast<std::size_t>(tap) * p.inLength * p.outLength + column;
#pragma unroll(kRows* kQuads > 8 ? 1 : 4)
  for (int from = 0; from < p.inChannels; from += 4) {
    float4 w[4][kQuads];
#pragma unroll
    for (int k = 0; k < 4 * kQuads; ++k)
      w[k % 4][k / 4] =
          __ldg(reinterpret_cast<const float4*>(weights + (from + k % 4) * p.outLength + k / 4 * kApart));
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const float4 x = rows[r] == kNoRow ? float4{}
                                         : __ldg(reinterpret_cast<const float4*>(
                                               p.in + static_cast<std::size_t>(rows[r]) * p.inLength + from));
#pragma unroll
      for (int q = 0; q < kQuads; ++q) {
        addScaled(sums[r][q], x.x, w[0][q]);
        addScaled(sums[r][q], x.y, w[1][q]);
        addScaled(sums[r][q], x.z, w[2][q]);
        addScaled(sums[r][q], x.w, w[3][q]);
      }
    }
  }
}

/// A warp owns 32 output rows of kColumns, in shared memory. For each tap it packs the rows that have an
/// input together, and multiplies those alone, eight at a time. Taps go in order, so every run gives the same
/// bits.
template <int kColumns>
__global__ void __launch_bounds__(kProductWarps* kWarp, 4) floatProduct(BookRows rows, Product<float> p) {
  constexpr int kTeam = kColumns / 4;
  constexpr int kAtOnce = 8;
  constexpr int kRows = kAtOnce * kTeam / kWarp;
  __shared__ float4 allSums[kProductWarps][kWarp][kTeam];
  __shared__ int2 allPairs[kProductWarps][kWarp];
  auto& owned = allSums[threadIdx.x / kWarp];
  auto& pairs = allPairs[threadIdx.x / kWarp];
  const int lane = static_cast<int>(laneIndex());
  const int quad = lane % kTeam;
  const int column = static_cast<int>(blockIdx.y) * kColumns + 4 * quad;
  for (int row = lane / kTeam; row < kWarp; row += kWarp / kTeam)
    owned[row][quad] = *reinterpret_cast<const float4*>(p.bias + column);

  const auto reader = rows.of(threadIndex());
  std::int32_t next = reader(0);
  for (int tap = 0; tap < rows.taps; ++tap) {
    const std::int32_t read = next;
    if (tap + 1 < rows.taps) next = reader(tap + 1);
    const unsigned fired = __ballot_sync(kAllLanes, read != kNoRow);
    if (read != kNoRow) pairs[__popc(fired & ((1U << lane) - 1))] = {read, lane};
    __syncwarp();
    for (int first = lane / kTeam * kRows; first < __popc(fired); first += kAtOnce) {
      std::int32_t inputs[kRows];
      float4 sums[kRows][1];
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        const bool real = first + r < __popc(fired);
        inputs[r] = real ? pairs[first + r].x : kNoRow;
        sums[r][0] = real ? owned[pairs[first + r].y][quad] : float4{};
      }
      multiplyRows<kRows, 1, 0>(p, inputs, tap, column, sums);
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        if (inputs[r] != kNoRow) owned[pairs[first + r].y][quad] = sums[r][0];
      }
    }
    __syncwarp();
  }
  for (int row = lane / kTeam; row < kWarp; row += kWarp / kTeam) {
    const std::size_t out = threadIndex() - lane + row;
    if (out < rows.count) *reinterpret_cast<float4*>(p.out + out * p.outLength + column) = owned[row][quad];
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
          rows.active(out) ? sums[i / kQuads][i % kQuads] : float4{};
  }
}

}  // namespace voxelscope::gpu
