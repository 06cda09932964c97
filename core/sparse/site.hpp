#pragma once

#include "core/geometry/vec3.hpp"

#include <compare>

// The index arithmetic of sparse convolution, shared by the CPU and the GPU.
namespace voxelscope {

using Vec3i = Vec3<std::int32_t>;

/// A row of spconv's indices.
struct alignas(16) Site {
  std::int32_t batch, z, y, x;

  VOXELSCOPE_SHARED Vec3i cell() const { return {x, y, z}; }
  friend VOXELSCOPE_SHARED bool operator==(Site a, Site b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.batch == b.batch;
  }
};

inline constexpr std::int32_t kNoRow = -1;

/// Every site that a tensor could have.
struct SiteSpace {
  std::int32_t batches = 1;
  Vec3i shape{1, 1, 1};

  double cells() const { return 1.0 * batches * shape.z * shape.y * shape.x; }

  VOXELSCOPE_SHARED bool contains(Site s) const {
    return s.batch >= 0 && s.batch < batches && s.z >= 0 && s.z < shape.z && s.y >= 0 && s.y < shape.y &&
           s.x >= 0 && s.x < shape.x;
  }

  /// Rises with (batch, z, y, x).
  VOXELSCOPE_SHARED std::uint64_t keyOf(Site s) const {
    return ((static_cast<std::uint64_t>(s.batch) * shape.z + s.z) * shape.y + s.y) * shape.x + s.x;
  }

  template <class Key>
  VOXELSCOPE_SHARED Site siteOf(Key key) const {
    const Key line = key / shape.x;
    const Key plane = line / shape.y;
    return {static_cast<std::int32_t>(plane / shape.z), static_cast<std::int32_t>(plane % shape.z),
            static_cast<std::int32_t>(line % shape.y), static_cast<std::int32_t>(key % shape.x)};
  }

  friend bool operator==(const SiteSpace&, const SiteSpace&) = default;
};

/// Along each axis, output o reads input o * stride - padding + t * dilation through tap t.
struct KernelWindow {
  Vec3i kernel{1, 1, 1};
  Vec3i stride{1, 1, 1};
  Vec3i padding{0, 0, 0};
  Vec3i dilation{1, 1, 1};

  VOXELSCOPE_SHARED int taps() const { return kernel.x * kernel.y * kernel.z; }
  /// From its first tap to its last, in input cells.
  VOXELSCOPE_SHARED int span(int axis) const { return (kernel[axis] - 1) * dilation[axis] + 1; }

  /// Taps are numbered with x running fastest.
  VOXELSCOPE_SHARED Vec3i placeOf(int tap) const {
    return {tap % kernel.x, tap / kernel.x % kernel.y, tap / (kernel.x * kernel.y)};
  }

  VOXELSCOPE_SHARED Site inputOf(Site out, Vec3i tap) const {
    return {out.batch, out.z * stride.z - padding.z + tap.z * dilation.z,
            out.y * stride.y - padding.y + tap.y * dilation.y,
            out.x * stride.x - padding.x + tap.x * dilation.x};
  }

  /// The reverse. If no output reads `in` through that tap, it lies in a batch that does not exist.
  VOXELSCOPE_SHARED Site outputOf(Site in, Vec3i tap) const {
    Vec3i cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const int start = in.cell()[axis] + padding[axis] - tap[axis] * dilation[axis];
      if (start % stride[axis] != 0) return {-1, 0, 0, 0};
      cell[axis] = start / stride[axis];
    }
    return {in.batch, cell.z, cell.y, cell.x};
  }

  /// Calls `take` with each site of `outputs` that reads `in`.
  template <class Take>
  VOXELSCOPE_SHARED void forEachOutput(Site in, const SiteSpace& outputs, const Take& take) const {
    const auto along = [&](int axis, const auto& next) {
      for (int tap = 0; tap < kernel[axis]; ++tap) {
        const int start = in.cell()[axis] + padding[axis] - tap * dilation[axis];
        const int out = start / stride[axis];
        if (start >= 0 && out * stride[axis] == start && out < outputs.shape[axis]) next(out);
      }
    };
    along(2, [&](int z) {
      along(1, [&](int y) { along(0, [&](int x) { take(Site{in.batch, z, y, x}); }); });
    });
  }

  friend bool operator==(const KernelWindow&, const KernelWindow&) = default;
};

/// A hash table from a site to its row. A slot holds the row alone, so no key limits the grid's size.
struct SiteTable {
  /// Odd, so that probing reaches every slot, and longer than a run of neighbours.
  static constexpr std::uint32_t kProbeStep = 9;

  const Site* sites;
  std::int32_t* rows;
  std::uint32_t mask;

  /// A power of two. Most look-ups are misses, and a table this empty ends them at once.
  static std::size_t slotsFor(std::size_t count) {
    std::size_t size = 64;
    while (size < 4 * count) size *= 2;
    return size;
  }

  /// Eight neighbours along x get neighbouring slots, and so share a cache line.
  VOXELSCOPE_SHARED std::uint32_t firstSlot(Site s) const {
    const auto times = [](std::int32_t value, std::uint32_t factor) {
      return static_cast<std::uint32_t>(value) * factor;
    };
    std::uint32_t hash = times(s.x >> 3, 0x9e3779b1U) + times(s.y, 0x85ebca6bU) + times(s.z, 0xc2b2ae35U) +
                         times(s.batch, 0x27d4eb2fU);
    hash = (hash ^ (hash >> 15U)) * 0x2c1b3c6dU;
    return ((hash ^ (hash >> 14U)) + (s.x & 7)) & mask;
  }

  VOXELSCOPE_SHARED std::uint32_t nextSlot(std::uint32_t slot) const { return (slot + kProbeStep) & mask; }

  /// The slot that holds this site, or the empty one where it would go.
  VOXELSCOPE_SHARED std::uint32_t slotOf(Site site) const {
    std::uint32_t slot = firstSlot(site);
    while (rows[slot] != kNoRow && !(sites[rows[slot]] == site)) slot = nextSlot(slot);
    return slot;
  }

  VOXELSCOPE_SHARED std::int32_t find(Site site) const { return rows[slotOf(site)]; }
};

}  // namespace voxelscope
