#pragma once

#include "core/geometry/cell.hpp"

namespace voxelscope {

/// Cubes of at least the search radius: whatever lies within it of a point is in the 27 bricks around.
class Bricks {
public:
  Bricks(double radius, double voxel) : m_inverse(1 / (greater(radius, voxel) * 1.00001)) {}

  VOXELSCOPE_SHARED Cell of(Vec3f point) const {
    const Vec3d scaled = point.as<double>() * m_inverse;
    return cellFromIndex(Vec3d{std::floor(scaled.x), std::floor(scaled.y), std::floor(scaled.z)}.as<float>());
  }

private:
  double m_inverse;
};

}  // namespace voxelscope
