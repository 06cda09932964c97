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

/// Shared memory for one warp's call to addToVoxels.
struct RunTotals {
  int4 sums[kWarp];
  std::uint32_t voxel[kWarp];
};

/// Adds each lane's point to its voxel; the whole warp must call it. Scanners put neighbouring points in one
/// cell, so runs of lanes are summed first. Four lanes then add a run's four numbers, which share a 32-byte
/// sector and so cost one memory transaction. Returns true in the last lane of each run.
__device__ __forceinline__ bool addToVoxels(std::uint32_t voxel, Vec3<std::int32_t> offset, CentroidSum* sums,
                                            RunTotals& totals) {
  const unsigned lane = laneIndex();
  const bool last = __shfl_down_sync(kAllLanes, voxel, 1) != voxel || lane == kWarp - 1;
  const unsigned ends = __ballot_sync(kAllLanes, last);
  const unsigned endsBelow = ends & ((1U << lane) - 1);
  const unsigned lanesBelowInRun = lane - (kWarp - __clz(endsBelow));
  for (unsigned step = 1; __any_sync(kAllLanes, lanesBelowInRun >= step); step *= 2) {
    const Vec3<std::int32_t> below{__shfl_up_sync(kAllLanes, offset.x, step),
                                   __shfl_up_sync(kAllLanes, offset.y, step),
                                   __shfl_up_sync(kAllLanes, offset.z, step)};
    if (lanesBelowInRun >= step) offset = offset + below;
  }

  if (last) {
    const unsigned run = __popc(endsBelow);
    totals.sums[run] = make_int4(offset.x, offset.y, offset.z, static_cast<int>(lanesBelowInRun + 1));
    totals.voxel[run] = voxel;
  }
  __syncwarp();
  for (unsigned i = lane; i < 4 * __popc(ends); i += kWarp) {
    const std::uint32_t target = totals.voxel[i / 4];
    const long long value = reinterpret_cast<const int*>(totals.sums)[i];
    if (target != kNoVoxel)
      atomicAdd(reinterpret_cast<unsigned long long*>(sums + target) + i % 4,
                static_cast<unsigned long long>(value));
  }
  __syncwarp();
  return last && voxel != kNoVoxel;
}

}  // namespace voxelscope::gpu
