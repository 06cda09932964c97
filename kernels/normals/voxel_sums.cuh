#pragma once

#include "core/normals/lattice.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {

/// The bounds of every lane's box, in every lane.
__device__ __forceinline__ CellBox warpBounds(const CellBox& box) {
  return {{warpMin(box.min.x), warpMin(box.min.y), warpMin(box.min.z)},
          {-warpMin(-box.max.x), -warpMin(-box.max.y), -warpMin(-box.max.z)}};
}

inline constexpr std::uint32_t kNoVoxel = ~0U;

/// Shared memory in which a warp sums its points. Scanners put neighbouring points in one cell, so a run of
/// lanes often becomes one total.
template <unsigned kMostRuns>
struct RunTotals {
  /// x, y, z and the number of points.
  int4 sums[kMostRuns];
  std::uint32_t voxel[kMostRuns];

  /// The whole warp adds a point each to the `count` runs so far, and learns the new count.
  __device__ unsigned append(unsigned count, std::uint32_t ownVoxel, Vec3<std::int32_t> offset) {
    const unsigned lane = laneIndex();
    const unsigned lanesBelow = (1U << lane) - 1;
    const bool last = __shfl_down_sync(kAllLanes, ownVoxel, 1) != ownVoxel || lane == kWarp - 1;
    const unsigned belowInRun = lane - (kWarp - __clz(__ballot_sync(kAllLanes, last) & lanesBelow));
    const bool counts = ownVoxel != kNoVoxel;
#pragma unroll 1
    for (unsigned step = 1; __any_sync(kAllLanes, counts && belowInRun >= step); step *= 2) {
      const Vec3<std::int32_t> below{__shfl_up_sync(kAllLanes, offset.x, step),
                                     __shfl_up_sync(kAllLanes, offset.y, step),
                                     __shfl_up_sync(kAllLanes, offset.z, step)};
      if (counts && belowInRun >= step) offset = offset + below;
    }
    const unsigned ends = __ballot_sync(kAllLanes, last && counts);
    if (last && counts) {
      const unsigned run = count + __popc(ends & lanesBelow);
      sums[run] = make_int4(offset.x, offset.y, offset.z, static_cast<int>(belowInRun + 1));
      voxel[run] = ownVoxel;
    }
    return count + __popc(ends);
  }
};

}  // namespace voxelscope::gpu
