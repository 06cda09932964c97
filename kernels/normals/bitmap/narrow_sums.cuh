#pragma once

#include "kernels/normals/bitmap/tile_reader.cuh"
#include "kernels/normals/voxel_sums.cuh"

namespace voxelscope::gpu {

/// Sums of 32 bits are half the bytes to miss the cache with. The few that overflow count it in `carries`,
/// which are zero again once they have been read. A small cloud's points are spread over several copies of
/// the sums, so that they do not queue for the same ones.
struct NarrowSums {
  /// x, y, z and the number of points.
  int4* sums;
  int4* carries;
  std::uint32_t copyStride;
  unsigned copies;

  static constexpr unsigned kMostCopies = 8;
  /// Offsets are below 2^25.
  static constexpr unsigned kPointsThatFit = 64;

  /// The whole warp adds its runs. Four lanes take each, whose numbers then cost one memory transaction.
  __device__ void add(const RunTotals<kTile>& runs, unsigned count) const {
    constexpr unsigned kRunsAtOnce = kWarp / 4;
    const unsigned part = laneIndex() % 4;
    int* ownCopy = &sums[((warpInGrid() + warpInBlock()) & (copies - 1)) * copyStride].x + part;
    const auto valueOf = [&](unsigned run) { return (&runs.sums[run].x)[part]; };
    int before[kTile / kRunsAtOnce];
#pragma unroll
    for (unsigned k = 0; k < kTile / kRunsAtOnce; ++k) {
      const unsigned run = k * kRunsAtOnce + laneIndex() / 4;
      before[k] = 0;
      if (run < count) before[k] = atomicAdd(ownCopy + std::size_t{4} * runs.voxel[run], valueOf(run));
    }
    // A run adds less than 2^30.
    unsigned large = 0;
    for (const int sum : before) large |= static_cast<unsigned>(sum) + (1U << 30U);
    if (large < 1U << 31U) return;
#pragma unroll
    for (unsigned k = 0; k < kTile / kRunsAtOnce; ++k) {
      if (before[k] == 0) continue;
      const unsigned run = k * kRunsAtOnce + laneIndex() / 4;
      const std::int64_t sum = std::int64_t{before[k]} + valueOf(run);
      if (sum != static_cast<int>(sum)) atomicAdd(&carries[runs.voxel[run]].x + part, sum < 0 ? -1 : 1);
    }
  }

  __device__ CentroidSum take(std::uint32_t voxel) const {
    CentroidSum total{};
    unsigned most = 0;
    const auto include = [&](int4 part, std::int64_t weight) {
      total = {total.x + part.x * weight, total.y + part.y * weight, total.z + part.z * weight,
               total.points + part.w * weight};
    };
#pragma unroll
    for (unsigned copy = 0; copy < kMostCopies; ++copy) {
      const int4 part = copy < copies ? sums[copy * copyStride + voxel] : int4{};
      include(part, 1);
      most = max(most, static_cast<unsigned>(part.w));
    }
    if (most > kPointsThatFit) {
      include(carries[voxel], std::int64_t{1} << 32U);
      carries[voxel] = {};
    }
    return total;
  }
};

}  // namespace voxelscope::gpu
