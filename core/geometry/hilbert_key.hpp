#pragma once

#include "core/geometry/cell.hpp"

namespace voxelscope {

/// A sort key along a Hilbert curve, on which any run of cells is compact. Like CellKey it spends only the
/// bits that a box needs, and comes in slices.
class HilbertKey {
public:
  explicit HilbertKey(const CellBox& box) : m_min(box.min) {
    const Cell size = box.size();
    while ((size.x | size.y | size.z) >> m_levels != 0) ++m_levels;
  }

  int slices() const { return (m_levels + kLevelsPerSlice - 1) / kLevelsPerSlice; }
  int bitsIn(int slice) const { return 3 * lesser(kLevelsPerSlice, m_levels - kLevelsPerSlice * slice); }

  /// Slice 0 is the least significant. The method is Skilling's: from the coarsest level down, each octant
  /// mirrors or swaps the finer bits, and its place on the curve is the inverse Gray code of its own.
  VOXELSCOPE_SHARED std::uint32_t slice(Cell cell, int slice) const {
    Vec3<std::uint32_t> at = (cell - m_min).as<std::uint32_t>();
    std::uint32_t key = 0;
    std::uint32_t parity = 0;
    for (int level = m_levels - 1; level >= kLevelsPerSlice * slice; --level) {
      const std::uint32_t finer = (1U << level) - 1;
      const auto descend = [&](std::uint32_t& axis) {
        const std::uint32_t bit = axis >> level & 1U;
        const std::uint32_t swapped = (at.x ^ axis) & finer & (bit - 1);
        axis ^= swapped;
        at.x ^= swapped | (finer & (0 - bit));
        parity ^= bit;
        key = key << 1U | parity;
      };
      descend(at.x);
      descend(at.y);
      descend(at.z);
    }
    return key & ((1U << 3 * kLevelsPerSlice) - 1);
  }

private:
  static constexpr int kLevelsPerSlice = 10;

  Cell m_min;
  int m_levels = 1;
};

}  // namespace voxelscope
