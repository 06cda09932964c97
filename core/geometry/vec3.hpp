#pragma once

#include "core/base/portable.hpp"

namespace voxelscope {

/// This type is trivial on purpose: large arrays of it are allocated without being written.
template <class T>
struct Vec3 {
  T x, y, z;

  VOXELSCOPE_SHARED T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  VOXELSCOPE_SHARED T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }

  template <class U>
  VOXELSCOPE_SHARED Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend VOXELSCOPE_SHARED Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend VOXELSCOPE_SHARED Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend VOXELSCOPE_SHARED Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend VOXELSCOPE_SHARED Vec3 operator*(Vec3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend VOXELSCOPE_SHARED Vec3 operator/(Vec3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  friend VOXELSCOPE_SHARED bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
VOXELSCOPE_SHARED T dot(Vec3<T> a, Vec3<T> b) {
  return (a.x * b.x + a.y * b.y) + a.z * b.z;
}

template <class T>
VOXELSCOPE_SHARED Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
VOXELSCOPE_SHARED T length(Vec3<T> a) {
  return std::sqrt(dot(a, a));
}

template <class T>
VOXELSCOPE_SHARED Vec3<T> normalized(Vec3<T> a) {
  return a * (T{1} / length(a));
}

/// Some unit vector at right angles to the unit vector `a`.
template <class T>
VOXELSCOPE_SHARED Vec3<T> perpendicular(Vec3<T> a) {
  return normalized(std::fabs(a.x) > std::fabs(a.y) ? Vec3<T>{-a.z, 0, a.x} : Vec3<T>{0, a.z, -a.y});
}

template <class T>
VOXELSCOPE_SHARED Vec3<T> lowest(Vec3<T> a, Vec3<T> b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

template <class T>
VOXELSCOPE_SHARED Vec3<T> highest(Vec3<T> a, Vec3<T> b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

template <class T>
VOXELSCOPE_SHARED bool isFinite(Vec3<T> a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

}  // namespace voxelscope
