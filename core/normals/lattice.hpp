#pragma once

#include "core/geometry/cell.hpp"

namespace voxelscope {

/// Points more than this many cells from the origin are counted as out of range.
inline constexpr float kFarthestCell = 0x1p50F;

/// Fixed-point offsets of a voxel's points from its corner. Integers add up the same in any order.
struct alignas(16) CentroidSum {
  std::int64_t x, y, z;
  std::uint64_t points;
};

/// PCL's cell rule, floor(x * (1 / voxel)) in float32, and an order-free mean of the points in a cell.
/// It works in the lattice frame: a cloud's offsets plus a phase that puts cell borders where the file's own
/// coordinates have them. For a cloud with origin 0 the two frames are the same.
class Lattice {
public:
  Lattice(double voxel, Vec3d cloudOrigin)
      : m_voxel(static_cast<float>(voxel)),
        m_inverse(1.0F / m_voxel),
        m_exponent(binaryExponent(m_voxel) + 1),
        m_phase((cloudOrigin - frameOrigin(voxel, cloudOrigin)).as<float>()) {}

  /// The lattice frame's zero in the file's coordinates: a whole number of cells.
  static Vec3d frameOrigin(double voxel, Vec3d cloudOrigin) {
    return Vec3d{std::floor(cloudOrigin.x / voxel), std::floor(cloudOrigin.y / voxel),
                 std::floor(cloudOrigin.z / voxel)} *
           voxel;
  }

  VOXELSCOPE_SHARED float voxel() const { return m_voxel; }
  VOXELSCOPE_SHARED float inverse() const { return m_inverse; }
  VOXELSCOPE_SHARED Vec3f phase() const { return m_phase; }

  VOXELSCOPE_SHARED Vec3f toFrame(Vec3f cloudPoint) const { return cloudPoint + m_phase; }

  VOXELSCOPE_SHARED Vec3f indexOf(Vec3f point) const {
    return {std::floor(point.x * m_inverse), std::floor(point.y * m_inverse),
            std::floor(point.z * m_inverse)};
  }

  /// False for a non-finite point too.
  static VOXELSCOPE_SHARED bool inRange(Vec3f index) {
    return std::fabs(index.x) <= kFarthestCell && std::fabs(index.y) <= kFarthestCell &&
           std::fabs(index.z) <= kFarthestCell;
  }

  /// Below 2^25 on each axis, so a warp's worth of them fits 32 bits.
  VOXELSCOPE_SHARED Vec3<std::int32_t> offsetInCell(Vec3f point, Vec3f index) const {
    return {offset(point.x, index.x), offset(point.y, index.y), offset(point.z, index.z)};
  }

  VOXELSCOPE_SHARED Vec3f centroid(Cell cell, const CentroidSum& sum) const {
    const auto points = static_cast<double>(sum.points);
    return {mean(cell.x, sum.x, points), mean(cell.y, sum.y, points), mean(cell.z, sum.z, points)};
  }

  /// Within kNearCells of the origin, offsetInCell is rint((point - index * voxel) * nearScale()).
  static constexpr float kNearCells = 0x1p19F;
  VOXELSCOPE_SHARED float nearScale() const { return powerOfTwo(kOffsetBits - m_exponent); }
  VOXELSCOPE_SHARED Vec3<std::int32_t> offsetInNearCell(Vec3f point, Vec3f index) const {
    const Vec3f scaled = (point - index * m_voxel) * nearScale();
    return Vec3f{std::rint(scaled.x), std::rint(scaled.y), std::rint(scaled.z)}.as<std::int32_t>();
  }

private:
  static constexpr int kOffsetBits = 24;

  // The step is a power of two, and finer than float32 for all but the cells around zero, so sums are exact.
  // Far out, where floats are coarser than cells, it grows with them.
  VOXELSCOPE_SHARED int stepExponent(float corner) const {
    return greater(m_exponent, binaryExponent(corner) - 20) - kOffsetBits;
  }

  VOXELSCOPE_SHARED std::int32_t offset(float value, float index) const {
    const float corner = index * m_voxel;
    return static_cast<std::int32_t>(std::rint((value - corner) * powerOfTwo(-stepExponent(corner))));
  }

  VOXELSCOPE_SHARED float mean(std::int32_t cell, std::int64_t sum, double points) const {
    const float corner = indexFromCell(cell) * m_voxel;
    return static_cast<float>(corner + static_cast<double>(sum) / points * powerOfTwo(stepExponent(corner)));
  }

  float m_voxel;
  float m_inverse;
  /// 2 to this power exceeds the voxel size.
  int m_exponent;
  Vec3f m_phase;
};

}  // namespace voxelscope
