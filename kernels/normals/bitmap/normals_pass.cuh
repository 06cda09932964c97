#pragma once

#include "kernels/normals/bitmap/row_search.cuh"

namespace voxelscope::gpu {

__device__ __forceinline__ void sumAcrossLanes(NarrowMoments& moments, unsigned lanes) {
  for (unsigned step = 1; step < lanes; step *= 2) {
    const auto add = [step](auto& value) { value += __shfl_xor_sync(kAllLanes, value, step); };
    add(moments.count);
    add(moments.first.x);
    add(moments.first.y);
    add(moments.first.z);
    add(moments.second.xx);
    add(moments.second.xy);
    add(moments.second.xz);
    add(moments.second.yy);
    add(moments.second.yz);
    add(moments.second.zz);
  }
}

/// Shared memory through which a warp writes its voxels as contiguous bytes, as mapped host memory needs.
struct VoxelStaging {
  static constexpr unsigned kVoxels = 16;
  Voxel voxels[kVoxels];
};

/// A lane holds the voxel for `out[slot]` if `holds` is set.
__device__ __forceinline__ void storeVoxels(const Voxel& voxel, bool holds, unsigned slot, unsigned count,
                                            Voxel* out, VoxelStaging& staging) {
  constexpr unsigned kPieces = sizeof(Voxel) / sizeof(uint4);
  for (unsigned base = 0; base < count; base += VoxelStaging::kVoxels) {
    if (holds && slot - base < VoxelStaging::kVoxels) staging.voxels[slot - base] = voxel;
    __syncwarp();
    for (unsigned i = laneIndex(); i < kPieces * min(VoxelStaging::kVoxels, count - base); i += kWarp) {
      reinterpret_cast<uint4*>(out + base)[i] = reinterpret_cast<const uint4*>(staging.voxels)[i];
    }
    __syncwarp();
  }
}

/// Of the voxels that a block has made. It lies in shared memory, since counters that stay in registers
/// through the search slow it by a tenth.
struct alignas(16) FitTally {
  /// By status. The many that are ok are not counted.
  std::uint32_t doubtful[3];
  std::uint32_t points;
};

/// A warp's shared memory.
union FitScratch {
  QueueSlots queue;
  VoxelStaging staging;
};

template <Levels kLevels>
__device__ __forceinline__ void fitNormals(const VoxelSet& voxels, const BitLayout& layout,
                                           const RowSearch<kLevels>& search, const NormalsRules& rules,
                                           Voxel* out, FitScratch& scratch, FitTally& tally) {
  // With few voxels, several lanes share each, so that the whole GPU has work.
  unsigned laneBits = 0;
  while (kLevels != Levels::Two && 1U << laneBits < kMostLanes && voxels.count <= gridThreads() >> laneBits)
    ++laneBits;
  const unsigned lanes = 1U << laneBits;
  const unsigned perWarp = kWarp >> laneBits;
  const unsigned slot = laneIndex() >> laneBits;
  const unsigned lane = laneIndex() & (lanes - 1);
  // Consecutive voxels read the same rows, so as many warps as the count allows stay on one multiprocessor.
  const unsigned together = voxels.count > 4 * gridThreads() ? kWarpsPerBlock : 4;
  const std::uint32_t warp =
      (warpInBlock() / together * gridDim.x + blockIdx.x) * together + warpInBlock() % together;

#pragma unroll 1
  for (std::uint32_t first = warp * perWarp; first < voxels.count; first += gridWarps() * perWarp) {
    const std::uint32_t i = min(first + slot, voxels.count - 1);
    const float4 stored = voxels.centroids[i];
    const Vec3f centre{stored.x, stored.y, stored.z};
    const Place place = voxels.places[i];
    const Cell cell = layout.cellAt(place);
    NarrowMoments moments = search.sum(centre, place, centre * rules.lattice.inverse() - cell.as<float>(),
                                       lane, lanes, voxels, rules.neighbourhood, scratch.queue);
    sumAcrossLanes(moments, lanes);

    Voxel voxel;
    voxel.centroid = centre;
    voxel.points = __float_as_uint(stored.w);
    voxel.cell = cell;
    moments.finish(voxel, rules.neighbourhood.facing);
    if (voxel.status() != Status::Ok && lane == 0 && first + slot < voxels.count)
      atomicAdd(&tally.doubtful[static_cast<int>(voxel.status())], 1U);
    storeVoxels(voxel, lane == 0, slot, min(perWarp, voxels.count - first), out + first, scratch.staging);
  }
}

}  // namespace voxelscope::gpu
