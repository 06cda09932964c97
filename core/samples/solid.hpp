#pragma once

#include "core/geometry/box.hpp"

#include <array>
#include <optional>

namespace voxelscope {

struct Ray {
  Vec3f origin;
  Vec3f direction;

  Vec3f at(float distance) const { return origin + direction * distance; }
};

struct SurfaceHit {
  float distance;
  /// The normal is exact, has unit length, and points out of the solid.
  Vec3f normal;
};

/// A shape that fills the cube from -1 to 1, then stretched, turned and moved.
struct Solid {
  enum class Shape {
    Box,
    /// A prism with its ridge along x, at the top.
    Gable,
    Ellipsoid,
    /// A cone along z. `ratio` is the top radius over the bottom one: 1 for a cylinder, 0 for a point.
    Cone,
    /// A torus around z. `ratio` is the tube's radius over the outer radius.
    Torus,
  };

  Shape shape;
  Vec3f centre;
  std::array<Vec3f, 3> axes;
  Vec3f halfSize;
  float ratio = 1;

  Box<float> bounds() const;
  /// Where a ray with a unit direction enters from outside.
  std::optional<SurfaceHit> intersect(const Ray& ray) const;
};

}  // namespace voxelscope
