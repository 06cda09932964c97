#pragma once

#include "core/geometry/tree_view.hpp"
#include "kernels/runtime/launch.cuh"

// A whole warp searches the tree for one point. Its lanes test 32 boxes at once, five levels down, and then
// the 32 points of two leaves. So they never diverge, and every load is of neighbouring addresses.
namespace voxelscope::gpu {

class WarpSearch {
public:
  /// The shared memory that a warp needs for so many nearest.
  static constexpr std::uint32_t roomFor(std::uint32_t most) { return most + 3 * kWarp; }

  __device__ WarpSearch(const TreeView& tree, Neighbour* room)
      : m_tree(tree), m_firstBunch(max(tree.firstLeaf / 2, 1U)), m_found(room) {}

  /// Where on the curve the next centres lie. It affects speed alone.
  __device__ void startAt(std::uint32_t place) { m_place = place; }

  /// Each lane calls `visit(offset)` for its share of the points whose squared distance is at most `limit`.
  template <class Visit>
  __device__ __forceinline__ void forEachWithin(Vec3f centre, float limit, const Visit& visit) const {
    forEachBunch(centre, limit, [&](std::uint32_t bunch) {
      const Vec3f offset = pointIn(bunch).position - centre;
      if (dot(offset, offset) <= limit) visit(offset);
    });
  }

  /// Finds up to `most` of the nearest points whose squared distance is under `below`, and returns how many.
  __device__ __forceinline__ std::uint32_t nearest(Vec3f centre, std::uint32_t most, float below) const {
    Collector collector{m_found, most, floatFromBits(floatBits(below) - 1)};
    // The centre's neighbours on the curve give a first limit, with no search.
    const std::uint32_t seeds = (most + kWarp - 1) / kWarp + 1;
    const std::uint32_t bunches = (m_tree.count + kWarp - 1) / kWarp;
    const std::uint32_t first =
        min(max((m_place + kWarp / 2) / kWarp, seeds / 2) - seeds / 2, max(bunches, seeds) - seeds);
    for (std::uint32_t i = 0; i < seeds; ++i) collector.offer(pointIn(first + i), centre);
    collector.shrink(kSlack);
    forEachBunch(centre, collector.limit, [&](std::uint32_t bunch) {
      if (bunch - first < seeds) return;
      if (collector.count > roomFor(most) - kWarp) collector.shrink(kSlack);
      collector.offer(pointIn(bunch), centre);
    });
    if (collector.count > most) collector.shrink(0);
    __syncwarp();
    return collector.count;
  }

  /// Those of the last nearest(), in no order.
  __device__ Neighbour found(std::uint32_t i) const { return m_found[i]; }
  __device__ float farthestOf(std::uint32_t count) const {
    return Collector{m_found, 0, 0, count}.farthest();
  }

  /// As TreeView's.
  template <std::uint32_t kCount>
  __device__ float squaredReach(Vec3f centre) const {
    return farthestOf(nearest(centre, kCount, TreeView::kAnyDistance));
  }

private:
  /// Until the end, it is not worth dropping the last few one by one.
  static constexpr std::uint32_t kSlack = 8;

  /// The points within the limit so far. Its members are the same in every lane.
  struct Collector {
    Neighbour* found;
    std::uint32_t most;
    float limit;
    std::uint32_t count = 0;

    __device__ void append(Neighbour next, bool wanted) {
      const unsigned lanes = __ballot_sync(kAllLanes, wanted);
      __syncwarp();
      if (wanted) found[count + __popc(lanes & ((1U << laneIndex()) - 1))] = next;
      count += __popc(lanes);
    }

    __device__ void offer(const TreePoint& point, Vec3f centre) {
      const Vec3f offset = point.position - centre;
      append(Neighbour::at(dot(offset, offset), point.index), dot(offset, offset) <= limit);
    }

    __device__ float farthest() const {
      std::int32_t bits = 0;
#pragma unroll 1
      for (std::uint32_t i = laneIndex(); i < count; i += kWarp)
        bits = max(bits, floatBits(found[i].squared()));
      return floatFromBits(warpMax(bits));
    }

    __device__ Neighbour lastBefore(Neighbour bound) const {
      Neighbour last{};
#pragma unroll 1
      for (std::uint32_t i = laneIndex(); i < count; i += kWarp)
        last = found[i] < bound ? greater(last, found[i]) : last;
      const float squared = floatFromBits(warpMax(floatBits(last.squared())));
      return Neighbour::at(squared, warpMax(last.squared() == squared ? static_cast<int>(last.index()) : 0));
    }

    /// Keeps the `most` nearest and up to `slack` more, and lowers the limit to fit.
    __device__ __forceinline__ void shrink(std::uint32_t slack) {
      if (count < most) return;
      __syncwarp();
      limit = farthest();
      const std::uint32_t within = narrowLimit(limit, count, most, [this](float guess) {
        unsigned own = 0;
#pragma unroll 1
        for (std::uint32_t i = laneIndex(); i < count; i += kWarp) own += found[i].squared() <= guess ? 1 : 0;
        return warpSum(own);
      });
      Neighbour last = Neighbour::at(limit, ~0U);
      // Each call names the next farthest, and the one named last stays.
      for (std::uint32_t left = within; within > most + slack && left >= most + slack; --left)
        last = lastBefore(last);
      limit = last.squared();
      const std::uint32_t all = count;
      count = 0;
#pragma unroll 1
      for (std::uint32_t i = laneIndex(); i - laneIndex() < all; i += kWarp) {
        const Neighbour next = i < all ? found[i] : Neighbour{~0ULL};
        append(next, !(last < next));
      }
    }
  };

  /// Past the end, a point that is near nothing.
  __device__ TreePoint pointIn(std::uint32_t bunch) const {
    const std::uint32_t place = bunch * kWarp + laneIndex();
    return place < m_tree.count ? m_tree.points[place] : TreePoint{{INFINITY, 0, 0}, 0};
  }

  /// The bits of a squared distance, which rounds as the points' do.
  __device__ int gapTo(std::uint32_t node, Vec3f centre) const {
    const auto* pairs = reinterpret_cast<const float2*>(m_tree.boxes + node);
    const float2 a = __ldg(pairs), b = __ldg(pairs + 1), c = __ldg(pairs + 2);
    const Vec3f gap = highest(highest(Vec3f{a.x, a.y, b.x} - centre, centre - Vec3f{b.y, c.x, c.y}), Vec3f{});
    return floatBits(dot(gap, gap));
  }

  /// Visits the bunches of 32 points that come within `limit`, the nearer first. `visit` may lower the limit.
  template <class Visit>
  __device__ __forceinline__ void forEachBunch(Vec3f centre, const float& limit, const Visit& visit) const {
    constexpr int kDepth = 6;
    constexpr int kDone = INT32_MAX;
    const std::uint32_t top = 1U << (31 - __clz(m_firstBunch)) % 5;
    // A stack in registers: lane i holds the gap to node first + i, and under it those to their ancestors'
    // siblings.
    std::uint32_t first = top;
    int gaps[kDepth]{laneIndex() < top ? gapTo(top + laneIndex(), centre) : kDone};
    while (true) {
      const int least = warpMin(gaps[0]);
      if (least > floatBits(limit)) {
        if (first == top) return;
        first = max(first / kWarp / kWarp * kWarp, top);
#pragma unroll
        for (int i = 1; i < kDepth; ++i) gaps[i - 1] = gaps[i];
        continue;
      }
      const unsigned lane = __ffs(__ballot_sync(kAllLanes, gaps[0] == least)) - 1;
      if (laneIndex() == lane) gaps[0] = kDone;
      if (first >= m_firstBunch) {
        visit(first + lane - m_firstBunch);
        continue;
      }
      first = (first + lane) * kWarp;
#pragma unroll
      for (int i = kDepth - 1; i > 0; --i) gaps[i] = gaps[i - 1];
      gaps[0] = gapTo(first + laneIndex(), centre);
    }
  }

  TreeView m_tree;
  std::uint32_t m_firstBunch;
  Neighbour* m_found;
  std::uint32_t m_place = 0;
};

/// The sum over the warp, in every lane, if it has at most kBits with its sign. Pieces of 27 bits add up
/// without a carry, and the top one may wrap round.
template <int kBits = 64>
__device__ __forceinline__ std::int64_t warpTotal(std::int64_t value) {
  if constexpr (kBits <= 32) {
    return static_cast<std::int32_t>(warpSum(static_cast<unsigned>(value)));
  } else {
    return warpTotal<kBits - 27>(value >> 27) * (1 << 27) +
           warpSum(static_cast<unsigned>(value) & 0x7ffffffU);
  }
}

/// For Moments and WindowSums, whose first and second sums have at most so many bits.
template <int kFirst = 54, int kSecond = 64, class Sums>
__device__ __forceinline__ Sums overAllLanes(Sums sums) {
  const auto first = [](std::int64_t value) { return warpTotal<kFirst>(value); };
  const auto second = [](std::int64_t value) { return warpTotal<kSecond>(value); };
  const auto [xx, xy, xz, yy, yz, zz] = sums.second;
  sums.count = warpSum(sums.count);
  sums.first = {first(sums.first.x), first(sums.first.y), first(sums.first.z)};
  sums.second = {second(xx), second(xy), second(xz), second(yy), second(yz), second(zz)};
  return sums;
}

}  // namespace voxelscope::gpu
