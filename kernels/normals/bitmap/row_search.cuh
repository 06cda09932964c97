#pragma once

#include "core/normals/neighbourhood.hpp"
#include "kernels/normals/bitmap/row_table.cuh"

// Finds a voxel's neighbours in the bitmap, and sums their moments.
namespace voxelscope::gpu {

/// A radius of three voxels, the commonest, has 7 x 7 rows.
inline constexpr unsigned kRowsAtOnce = 7;
inline constexpr unsigned kCandidatesAtOnce = 4;
/// Lanes that have run out of candidates load these.
inline constexpr unsigned kFarVoxels = 2 * kCandidatesAtOnce + 1;
inline constexpr unsigned kMostLanes = 8;
inline constexpr unsigned kQueueSlots = 24;
/// A queue's slot holds a voxel's index above five bits of length.
inline constexpr std::uint32_t kMostQueuedVoxels = (1U << 27U) - 2 * kWarp;

struct VoxelSet {
  /// w holds the point count. After the last come kFarVoxels that are near nothing.
  const float4* centroids;
  const Place* places;
  std::uint32_t count;
};

using QueueSlots = std::uint32_t[kQueueSlots][kWarp];

/// A lane's ranges of candidates. Rows differ widely in what they hold, and walking many as one list keeps
/// the lanes of a warp equally busy.
class CandidateQueue {
public:
  __device__ explicit CandidateQueue(QueueSlots& slots) : m_slots(&slots[0][laneIndex()]) {}

  __device__ bool hasRoomForRows() const { return m_used < kQueueSlots - kRowsAtOnce; }

  __device__ void push(VoxelRange range) {
    if (range.count != 0) m_slots[kWarp * m_used++] = range.first * kWarp + range.count;
  }

  __device__ void drain(const VoxelSet& voxels, Vec3f centre, const Sphere& sphere, NarrowMoments& moments) {
    const std::uint32_t beyond = voxels.count * kWarp;
    m_slots[kWarp * m_used] = beyond + kFarVoxels;
    m_used = 0;
    const std::uint32_t* slot = m_slots;
    std::uint32_t range = *slot;
    float4 candidates[kCandidatesAtOnce];
    const auto load = [&](float4& candidate) {
      candidate = voxels.centroids[range / kWarp];
      range += kWarp - 1;  // One further, and one fewer.
      if (range % kWarp == 0) range = *(slot += kWarp);
    };
    // Each load is a turn ahead of its use.
    bool more = range < beyond;
    for (float4& candidate : candidates) load(candidate);
#pragma unroll 1
    while (more) {
      more = range < beyond;
#pragma unroll
      for (float4& candidate : candidates) {
        const Vec3f offset = Vec3f{candidate.x, candidate.y, candidate.z} - centre;
        load(candidate);
        if (sphere.contains(offset)) moments.add(offset, sphere.scale);
      }
    }
  }

private:
  std::uint32_t* m_slots;
  unsigned m_used = 0;
};

/// Each row is looked up as a stretch of the bitmap's words. One that runs over the side of the box holds
/// cells from the far side, which the layout keeps out of reach, so nothing needs clamping.
template <Levels kLevels>
struct RowSearch {
  Occupancy<kLevels> occupancy;
  std::uint32_t words;
  const RowTable& table;
  /// The radius plus a margin for rounding, so that no neighbour can be missed. In kRowUnit, and squared.
  float squaredReach;

  /// Adds this lane's share of a voxel's neighbours: those of every `lanes`-th row. `inCell` is its centroid
  /// from its cell's corner, in cells.
  __device__ NarrowMoments sum(Vec3f centre, Place place, Vec3f inCell, unsigned lane, unsigned lanes,
                               const VoxelSet& voxels, const Sphere& sphere, QueueSlots& slots) const {
    const bool nearSide = fmaxf(fabsf(inCell.y - 0.5F), fabsf(inCell.z - 0.5F)) >= 0.5F - table.counts.border;
    const unsigned count = __any_sync(kAllLanes, nearSide) ? table.counts.all : table.counts.usual;
    // x counts from the start of the word before, so that it stays positive.
    const Vec3f at{inCell.x + static_cast<float>(kWarp + place.bit), inCell.y * kRowUnit,
                   inCell.z * kRowUnit};
    NarrowMoments moments;
    CandidateQueue queue(slots);
    unsigned first = 0;
#pragma unroll 1
    while (first < count) {
#pragma unroll 1
      do {
        VoxelRange ranges[kRowsAtOnce];
#pragma unroll
        for (unsigned k = 0; k < kRowsAtOnce; ++k)
          ranges[k] = voxelsIn(table.rows[kLevels == Levels::Two ? first + k : first + k * lanes + lane], at,
                               place.word - 1);
        for (const VoxelRange& range : ranges) queue.push(range);
        first += kRowsAtOnce * lanes;
      } while (first < count && __all_sync(kAllLanes, queue.hasRoomForRows()));
      queue.drain(voxels, centre, sphere, moments);
      __syncwarp();
    }
    return moments;
  }

private:
  __device__ VoxelRange voxelsIn(Row row, Vec3f at, std::uint32_t wordBefore) const {
    const float gapY = __saturatef(fabsf(row.y - at.y) - kRowUnit / 2);
    const float gapZ = __saturatef(fabsf(row.z - at.z) - kRowUnit / 2);
    const float left = __saturatef(fmaf(-gapY, gapY, fmaf(-gapZ, gapZ, squaredReach)));
    float half = 0;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(half) : "f"(left));
    // Adding 2^23 and rounding down leaves the floor in the low bits, faster than a conversion does.
    const auto floorOf = [](float x) { return __float_as_uint(__fadd_rd(x, 0x1p23F)); };
    constexpr std::uint32_t kZero = 0x4b000000;
    const bool touched = left > 0 && wordBefore + row.wordStep < words;
    const std::uint32_t first = floorOf(fmaf(half, -1 / kRowUnit, at.x));
    const std::uint32_t last = floorOf(fmaf(half, 1 / kRowUnit, at.x));
    const std::uint32_t word = wordBefore + row.wordStep + (first / kWarp - kZero / kWarp);
    return occupancy.voxelsIn({touched ? word : 0, first % kWarp}, touched ? last + 1 - first : 0);
  }
};

}  // namespace voxelscope::gpu
