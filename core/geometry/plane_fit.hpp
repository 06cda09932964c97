#pragma once

#include "core/geometry/vec3.hpp"

namespace voxelscope {

template <class T>
struct Symmetric3 {
  T xx, xy, xz, yy, yz, zz;

  VOXELSCOPE_SHARED T trace() const { return (xx + yy) + zz; }
  VOXELSCOPE_SHARED Vec3<T> operator*(Vec3<T> v) const {
    return {dot(Vec3<T>{xx, xy, xz}, v), dot(Vec3<T>{xy, yy, yz}, v), dot(Vec3<T>{xz, yz, zz}, v)};
  }
};

/// The eigenvalues l0 <= l1 <= l2 of a covariance, and the unit eigenvector of l0.
struct PlaneFit {
  Vec3f normal;
  float l0, l1, l2;
};

inline constexpr std::uint32_t kFewestForPlane = 3;

/// Takes eigenvalues l0 <= l1 <= l2. On a line the two smallest are nearly equal, and the normal is
/// arbitrary.
template <class T>
VOXELSCOPE_SHARED bool isPlaneAmbiguous(T l0, T l1, T l2) {
  return l1 - l0 <= T(0.01) * l2;
}

namespace detail {

/// The largest root of x^3 - 3x - d for d in [0, 2]: a cubic guess and one Newton step reach float32
/// precision.
VOXELSCOPE_SHARED float largestRoot(float d) {
  const float x = 1.7320508F + d * (0.16666667F + d * (-0.022318F + d * 0.002986F));
  return x - (x * (x * x - 3) - d) / (3 * (x * x - 1));
}

/// The null vector of a matrix of rank two: the longest cross product of its rows.
VOXELSCOPE_SHARED Vec3f nullVector(Vec3f row0, Vec3f row1, Vec3f row2) {
  Vec3f best = cross(row0, row1);
  const Vec3f second = cross(row0, row2);
  const Vec3f third = cross(row1, row2);
  if (dot(second, second) > dot(best, best)) best = second;
  if (dot(third, third) > dot(best, best)) best = third;
  return normalized(best);
}

}  // namespace detail

/// Fits a plane to a covariance that is scaled to a trace of 1. It finds first the eigenvector whose
/// eigenvalue stands farthest from the others, which is always well conditioned, then solves the 2x2 problem
/// at right angles to it. So it stays accurate on lines as on planes, with no iteration and no trigonometry.
VOXELSCOPE_SHARED PlaneFit fitPlane(const Symmetric3<float>& c) {
  const float mean = c.trace() * (1.0F / 3);
  const Vec3f diagonal{c.xx - mean, c.yy - mean, c.zz - mean};
  const Vec3f mixed{c.xy, c.xz, c.yz};
  const float variance = (dot(diagonal, diagonal) + 2 * dot(mixed, mixed)) * (1.0F / 6);
  if (variance < 1e-12F) return {{0, 0, 1}, mean, mean, mean};  // A ball: every direction is an eigenvector.

  const float scale = 1 / std::sqrt(variance);
  const Vec3f d = diagonal * scale;
  const Vec3f m = mixed * scale;
  const float determinant = dot(Vec3f{d.x, m.x, m.y}, cross(Vec3f{m.x, d.y, m.z}, Vec3f{m.y, m.z, d.z}));
  const bool flat = determinant < 0;
  const float root = detail::largestRoot(lesser(std::fabs(determinant), 2.0F));
  const float shift = flat ? -root : root;
  const Vec3f apart =
      detail::nullVector({d.x - shift, m.x, m.y}, {m.x, d.y - shift, m.z}, {m.y, m.z, d.z - shift});
  const float apartValue = dot(apart, c * apart);

  const Vec3f u = perpendicular(apart);
  const Vec3f w = cross(apart, u);
  const Vec3f cw = c * w;
  const float uu = dot(u, c * u);
  const float uw = dot(u, cw);
  const float ww = dot(w, cw);
  const float middle = (uu + ww) * 0.5F;
  const float half = (uu - ww) * 0.5F;
  const float gap = std::sqrt(half * half + uw * uw);
  if (flat) return {apart, apartValue, middle - gap, middle + gap};
  if (gap < 1e-15F) return {u, middle, middle, apartValue};
  const Vec3f normal = half >= 0 ? w * (half + gap) - u * uw : u * (gap - half) - w * uw;
  return {normalized(normal), middle - gap, middle + gap, apartValue};
}

}  // namespace voxelscope
