#pragma once

#include "core/geometry/vec3.hpp"

#include <cmath>

namespace voxelscope {

/// p becomes R p + t, where x, y and z are the rows of R.
struct Pose {
  Vec3d x{1, 0, 0};
  Vec3d y{0, 1, 0};
  Vec3d z{0, 0, 1};
  Vec3d translation{};

  VOXELSCOPE_SHARED Vec3d rotate(Vec3d v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  VOXELSCOPE_SHARED Vec3d operator()(Vec3d point) const { return rotate(point) + translation; }

  Pose transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
  double determinant() const { return dot(x, cross(y, z)); }

  /// Not by transposing: a calibration's few digits leave R slightly short of a rotation.
  Pose inverse() const {
    const double scale = 1 / determinant();
    Pose result = Pose{cross(y, z) * scale, cross(z, x) * scale, cross(x, y) * scale}.transposed();
    result.translation = -result.rotate(translation);
    return result;
  }

  /// `first`, and then this.
  Pose after(const Pose& first) const {
    const Pose columns = first.transposed();
    return {columns.rotate(x), columns.rotate(y), columns.rotate(z), (*this)(first.translation)};
  }

  /// Anticlockwise about a unit axis.
  static Pose rotation(Vec3d axis, double radians) {
    const auto turned = [&](Vec3d v) {
      return v * std::cos(radians) + cross(axis, v) * std::sin(radians) +
             axis * (dot(axis, v) * (1 - std::cos(radians)));
    };
    return Pose{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}.transposed();
  }

  friend bool operator==(const Pose&, const Pose&) = default;
};

}  // namespace voxelscope
