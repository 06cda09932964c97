#pragma once

#include "core/geometry/box.hpp"

namespace voxelscope {

/// A cell of the lattice. Up to 2^24 on an axis this is PCL's cell index. Beyond that float32 skips indices,
/// and a Cell numbers only those it can hit, in order, so that 32 bits an axis reach any outlier.
using Cell = Vec3<std::int32_t>;
using CellBox = Box<std::int32_t>;

inline constexpr std::int32_t kLastDenseCell = 1 << 24;
inline constexpr std::int32_t kLastDenseCellBits = 0x4b800000;

/// `index` must be whole and finite.
VOXELSCOPE_SHARED std::int32_t cellFromIndex(float index) {
  const float magnitude = std::fabs(index);
  if (magnitude <= static_cast<float>(kLastDenseCell)) return static_cast<std::int32_t>(index);
  const std::int32_t cell = kLastDenseCell + (floatBits(magnitude) - kLastDenseCellBits);
  return index < 0 ? -cell : cell;
}

VOXELSCOPE_SHARED float indexFromCell(std::int32_t cell) {
  const std::int32_t magnitude = cell < 0 ? -cell : cell;
  if (magnitude <= kLastDenseCell) return static_cast<float>(cell);
  const float index = floatFromBits(kLastDenseCellBits + (magnitude - kLastDenseCell));
  return cell < 0 ? -index : index;
}

VOXELSCOPE_SHARED Cell cellFromIndex(Vec3f index) {
  return {cellFromIndex(index.x), cellFromIndex(index.y), cellFromIndex(index.z)};
}

/// PCL's output order: z slowest, x fastest.
struct CellOrder {
  VOXELSCOPE_SHARED bool operator()(Cell a, Cell b) const {
    if (a.z != b.z) return a.z < b.z;
    return a.y != b.y ? a.y < b.y : a.x < b.x;
  }
};

/// A sort key in CellOrder that spends only the bits a box of cells needs. Sorts take it 32 bits at a time:
/// one slice for ordinary clouds, up to three with a far outlier.
class CellKey {
public:
  explicit CellKey(const CellBox& box)
      : m_min(box.min),
        m_shiftY(bitsFor(box.size().x)),
        m_shiftZ(m_shiftY + bitsFor(box.size().y)),
        m_bits(greater(1, m_shiftZ + bitsFor(box.size().z))) {}

  int slices() const { return (m_bits + 31) / 32; }
  int bitsIn(int slice) const { return lesser(32, m_bits - 32 * slice); }

  /// Slice 0 is the least significant.
  VOXELSCOPE_SHARED std::uint32_t slice(Cell cell, int slice) const {
    const Cell offset = cell - m_min;
    const int low = 32 * slice;
    return shifted(offset.x, -low) | shifted(offset.y, m_shiftY - low) | shifted(offset.z, m_shiftZ - low);
  }

private:
  static int bitsFor(std::int32_t span) {
    return span == 0 ? 0 : 32 - __builtin_clz(static_cast<unsigned>(span));
  }

  static VOXELSCOPE_SHARED std::uint32_t shifted(std::int32_t value, int by) {
    const auto bits = static_cast<std::uint32_t>(value);
    if (by >= 32 || by <= -32) return 0;
    return by >= 0 ? bits << by : bits >> -by;
  }

  Cell m_min;
  int m_shiftY;
  int m_shiftZ;
  int m_bits;
};

}  // namespace voxelscope
