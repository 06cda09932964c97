#pragma once

#include "core/geometry/box.hpp"

// A search for any number of neighbours at any distance, shared by the CPU and the GPU. Points lie along a
// Hilbert curve; runs of them are the leaves of a complete binary tree of boxes.
namespace voxelscope {

struct alignas(16) TreePoint {
  Vec3f position;
  std::uint32_t index;
};

/// A squared distance above an index. Comparing two orders by distance, and breaks ties the same way
/// everywhere.
struct Neighbour {
  std::uint64_t bits;

  static VOXELSCOPE_SHARED Neighbour at(float squared, std::uint32_t index) {
    return {static_cast<std::uint64_t>(floatBits(squared)) << 32U | index};
  }
  VOXELSCOPE_SHARED float squared() const { return floatFromBits(static_cast<std::int32_t>(bits >> 32U)); }
  VOXELSCOPE_SHARED std::uint32_t index() const { return static_cast<std::uint32_t>(bits); }
  friend VOXELSCOPE_SHARED bool operator<(Neighbour a, Neighbour b) { return a.bits < b.bits; }
};

/// Given that `count` squared distances are at most `limit`, lowers the limit until little more than `wanted`
/// are. On a surface the count rises in step with the squared distance, so a few guesses do. Returns the new
/// count.
template <class CountUpTo>
VOXELSCOPE_SHARED std::uint32_t narrowLimit(float& limit, std::uint32_t count, std::uint32_t wanted,
                                            const CountUpTo& countUpTo) {
  constexpr int kMostGuesses = 12;
  float low = 0;
  std::uint32_t below = 0;
  for (int round = 0; round < kMostGuesses && count > wanted + 2; ++round) {
    const float guess =
        low + (limit - low) * (static_cast<float>(wanted + 1 - below) / static_cast<float>(count - below));
    const std::uint32_t within = countUpTo(guess);
    if (within < wanted) {
      low = guess;
      below = within;
    } else {
      limit = guess;
      count = within;
    }
  }
  return count;
}

struct TreeView {
  static constexpr std::uint32_t kLeafPoints = 16;
  static constexpr float kAnyDistance = Box<float>::kLargest;

  const TreePoint* points = nullptr;
  std::uint32_t count = 0;
  /// Node 1 is the root, and node n has the children 2n and 2n + 1.
  const Box<float>* boxes = nullptr;
  std::uint32_t firstLeaf = 1;

  static std::uint32_t leavesFor(std::uint32_t count) {
    std::uint32_t leaves = 1;
    while (std::uint64_t{leaves} * kLeafPoints < count) leaves *= 2;
    return leaves;
  }

  /// Computes a node's box while the tree is built. The boxes of its children must be ready.
  VOXELSCOPE_SHARED Box<float> boundsOf(std::uint32_t node) const {
    Box<float> box;
    if (node < firstLeaf) {
      box.add(boxes[2 * node]);
      box.add(boxes[2 * node + 1]);
    } else {
      for (std::uint32_t i = leafBegin(node); i < leafEnd(node); ++i) box.add(points[i].position);
    }
    return box;
  }

  /// Calls `visit(offset, squared, index)` for every point whose squared distance is at most `limit`, which
  /// `visit` may lower.
  template <class Visit>
  VOXELSCOPE_SHARED void search(Vec3f centre, const float& limit, const Visit& visit) const {
    constexpr int kDeepest = 30;
    Neighbour waiting[kDeepest];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code.
    int depth = 0;
    Neighbour node = distanceTo(1, centre);
    while (true) {
      while (node.squared() <= limit && node.index() < firstLeaf) {
        const Neighbour left = distanceTo(2 * node.index(), centre);
        const Neighbour right = distanceTo(2 * node.index() + 1, centre);
        waiting[depth] = greater(left, right);
        depth += waiting[depth].squared() <= limit ? 1 : 0;
        node = lesser(left, right);
      }
      if (node.squared() <= limit) {
        for (std::uint32_t i = leafBegin(node.index()), end = leafEnd(node.index()); i < end; ++i) {
          const TreePoint point = points[i];
          const Vec3f offset = point.position - centre;
          if (const float squared = dot(offset, offset); squared <= limit)
            visit(offset, squared, point.index);
        }
      }
      if (depth == 0) return;
      node = waiting[--depth];
    }
  }

  /// Finds up to `most` (at least 1) of the nearest points whose squared distance is under `below`, and
  /// returns how many. They are left as a heap, with the farthest first.
  VOXELSCOPE_SHARED std::uint32_t nearest(Vec3f centre, std::uint32_t most, float below,
                                          Neighbour* heap) const {
    std::uint32_t found = 0;
    float limit = below;
    search(centre, limit, [&](Vec3f, float squared, std::uint32_t index) {
      const Neighbour next = Neighbour::at(squared, index);
      if (!(squared < below)) return;
      if (found < most) {
        std::uint32_t hole = found++;
        for (; hole > 0 && heap[(hole - 1) / 2] < next; hole = (hole - 1) / 2)
          heap[hole] = heap[(hole - 1) / 2];
        heap[hole] = next;
      } else if (next < heap[0]) {
        replaceFarthest(heap, most, next);
      }
      if (found == most) limit = heap[0].squared();
    });
    return found;
  }

  static VOXELSCOPE_SHARED void replaceFarthest(Neighbour* heap, std::uint32_t size, Neighbour next) {
    std::uint32_t hole = 0;
    for (std::uint32_t child = 1; child < size; child = 2 * hole + 1) {
      child += child + 1 < size && heap[child] < heap[child + 1] ? 1 : 0;
      if (heap[child] < next) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = next;
  }

  /// The squared distance to the farthest of the kCount nearest.
  template <std::uint32_t kCount>
  VOXELSCOPE_SHARED float squaredReach(Vec3f centre) const {
    Neighbour heap[kCount]{};  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code.
    nearest(centre, kCount, kAnyDistance, heap);
    return heap[0].squared();
  }

  /// The points of a leaf node.
  VOXELSCOPE_SHARED std::uint32_t leafBegin(std::uint32_t node) const {
    return (node - firstLeaf) * kLeafPoints;
  }
  VOXELSCOPE_SHARED std::uint32_t leafEnd(std::uint32_t node) const {
    return lesser(count, leafBegin(node) + kLeafPoints);
  }

private:
  /// The squared distance to a node's box. It rounds as the points' distances do, so it never exceeds that of
  /// a point in the box.
  VOXELSCOPE_SHARED Neighbour distanceTo(std::uint32_t node, Vec3f centre) const {
    const Vec3f gap = highest(highest(boxes[node].min - centre, centre - boxes[node].max), Vec3f{});
    return Neighbour::at(dot(gap, gap), node);
  }
};

}  // namespace voxelscope
