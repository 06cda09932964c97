#pragma once

#include "core/normals/neighbourhood.hpp"
#include "kernels/normals/bitmap/occupancy.cuh"

namespace voxelscope::gpu {

struct VoxelSet {
  /// w holds the point count.
  const float4* centroids;
  const int4* cells;
  std::uint32_t count;
};

/// Adds this lane's share of the neighbours of `centre`: every `lanes`-th row of cells that the sphere
/// touches. `reach` is the radius in cells plus a margin for rounding, so no neighbour can be missed.
template <bool kTwoLevels>
__device__ __forceinline__ NarrowMoments sumRows(Vec3f centre, unsigned lane, unsigned lanes,
                                                 const VoxelSet& voxels, const Occupancy& occupancy,
                                                 const NormalsRules& rules, float reach) {
  const Vec3f at = centre * rules.lattice.inverse() - occupancy.min.as<float>();
  const int firstY = max(0, __float2int_rd(at.y - reach));
  const int firstZ = max(0, __float2int_rd(at.z - reach));
  const int rowsPerLayer = min(occupancy.size.y - 1, __float2int_rd(at.y + reach)) - firstY + 1;
  const int rows = rowsPerLayer * (min(occupancy.size.z - 1, __float2int_rd(at.z + reach)) - firstZ + 1);
  // Exact for these few hundred rows, and far cheaper than dividing.
  const int inverseRows = __float2int_ru(__fdividef(65537.0F, static_cast<float>(rowsPerLayer)));

  const auto voxelsInRow = [&](int row) -> uint2 {
    const int layer = row * inverseRows >> 16;
    const int y = firstY + row - layer * rowsPerLayer;
    const int z = firstZ + layer;
    const float gapY = fmaxf(fabsf(static_cast<float>(y) + 0.5F - at.y) - 0.5F, 0);
    const float gapZ = fmaxf(fabsf(static_cast<float>(z) + 0.5F - at.z) - 0.5F, 0);
    const float left = fmaf(-gapY, gapY, fmaf(-gapZ, gapZ, reach * reach));
    if (row >= rows || left <= 1e-12F) return {0, 0};
    const float half = left * rsqrtf(left);
    return occupancy.voxelsIn<kTwoLevels>(occupancy.rowStart(y, z), max(0, __float2int_rd(at.x - half)),
                                          min(occupancy.size.x - 1, __float2int_rd(at.x + half)));
  };

  NarrowMoments moments;
  // Rows are looked up in batches, so that their loads overlap, and a lane then walks its batch as one list.
  for (int row = static_cast<int>(lane); row < rows; row += 4 * lanes) {
    const uint2 a = voxelsInRow(row);
    const uint2 b = voxelsInRow(row + lanes);
    const uint2 c = voxelsInRow(row + 2 * lanes);
    const uint2 d = voxelsInRow(row + 3 * lanes);
    const std::uint32_t endA = a.y - a.x;
    const std::uint32_t endB = endA + (b.y - b.x);
    const std::uint32_t endC = endB + (c.y - c.x);
    const std::uint32_t endD = endC + (d.y - d.x);
#pragma unroll 2
    for (std::uint32_t k = 0; k < endD; ++k) {
      const std::uint32_t j =
          k + (k < endB ? (k < endA ? a.x : b.y - endB) : (k < endC ? c.y - endC : d.y - endD));
      const float4 candidate = voxels.centroids[j];
      const Vec3f offset = Vec3f{candidate.x, candidate.y, candidate.z} - centre;
      if (rules.neighbourhood.contains(offset)) moments.add(offset, rules.neighbourhood.scale);
    }
  }
  return moments;
}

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

template <bool kTwoLevels>
__device__ __forceinline__ void fitNormals(const VoxelSet& voxels, const Occupancy& occupancy,
                                           const NormalsRules& rules, float reach, Voxel* out,
                                           VoxelStaging& staging) {
  // With few voxels, several lanes share each, so that the whole GPU has work.
  unsigned laneBits = 0;
  while (laneBits < 4 && voxels.count <= gridThreads() >> (laneBits + 1)) ++laneBits;
  const unsigned lanes = 1U << laneBits;
  const unsigned perWarp = kWarp >> laneBits;
  const unsigned slot = laneIndex() >> laneBits;
  const unsigned lane = laneIndex() & (lanes - 1);

  for (std::uint32_t first = warpInGrid() * perWarp; first < voxels.count; first += gridWarps() * perWarp) {
    const std::uint32_t i = min(first + slot, voxels.count - 1);
    const float4 centre = voxels.centroids[i];
    NarrowMoments moments =
        sumRows<kTwoLevels>({centre.x, centre.y, centre.z}, lane, lanes, voxels, occupancy, rules, reach);
    const int4 cell = voxels.cells[i];
    sumAcrossLanes(moments, lanes);

    Voxel voxel;
    voxel.centroid = {centre.x, centre.y, centre.z};
    voxel.points = __float_as_uint(centre.w);
    voxel.cell = {cell.x, cell.y, cell.z};
    moments.finish(voxel, rules.neighbourhood.facing);
    storeVoxels(voxel, lane == 0, slot, min(perWarp, voxels.count - first), out + first, staging);
  }
}

}  // namespace voxelscope::gpu
