#pragma once

#include "core/samples/solid.hpp"

#include <functional>
#include <vector>

namespace voxelscope {

/// 0xRRGGBB as fractions.
constexpr Vec3f rgb(std::uint32_t hex) {
  return {static_cast<float>(hex >> 16U) / 255, static_cast<float>(hex >> 8U & 255U) / 255,
          static_cast<float>(hex & 255U) / 255};
}

/// A surface's colour at a position with a normal.
using Paint = std::function<Vec3f(Vec3f position, Vec3f normal)>;

Paint plain(std::uint32_t hex);
/// A paint that is lighter and darker in blotches of about `size`.
Paint mottled(std::uint32_t hex, float size, float contrast);
/// A repeatable value from 0 to 1 for the unit cube that holds `position`.
float blotch(Vec3f position);
/// The part of `value / period` after the point.
float cycle(float value, float period);

struct Part {
  Solid solid;
  Paint paint;
};

/// Adds parts in a frame of its own, which is turned about the vertical, so that a chair is described only
/// once.
class Workbench {
public:
  explicit Workbench(std::vector<Part>& parts) : m_parts(&parts) {}

  Workbench at(Vec3f position, float yawDegrees = 0) const;
  float height() const { return m_origin.z; }

  void box(Vec3f min, Vec3f max, Paint paint) const { add(Solid::Shape::Box, min, max, 1, std::move(paint)); }
  void gable(Vec3f min, Vec3f max, Paint paint) const {
    add(Solid::Shape::Gable, min, max, 1, std::move(paint));
  }
  void ellipsoid(Vec3f centre, Vec3f radii, Paint paint) const {
    add(Solid::Shape::Ellipsoid, centre - radii, centre + radii, 1, std::move(paint));
  }
  void sphere(Vec3f centre, float radius, Paint paint) const {
    ellipsoid(centre, {radius, radius, radius}, std::move(paint));
  }
  void torus(Vec3f centre, float outerRadius, float tubeRadius, Paint paint) const;
  void cone(Vec3f from, Vec3f to, float fromRadius, float toRadius, Paint paint) const;
  void cylinder(Vec3f from, Vec3f to, float radius, Paint paint) const {
    cone(from, to, radius, radius, std::move(paint));
  }

private:
  void add(Solid::Shape shape, Vec3f min, Vec3f max, float ratio, Paint paint) const;
  Vec3f turn(Vec3f v) const;

  std::vector<Part>* m_parts;
  Vec3f m_origin{};
  float m_yaw = 0;
};

struct SceneHit : SurfaceHit {
  const Part* part;
};

/// Parts in a bounding-volume hierarchy.
class Scene {
public:
  explicit Scene(std::vector<Part> parts);
  std::optional<SceneHit> cast(const Ray& ray, float range) const;

private:
  /// An inner node's first child follows it, and `index` is its second. A leaf's `index` is its part.
  struct Node {
    Box<float> bounds;
    std::uint32_t index;
    bool leaf;
  };

  void addNodes(std::size_t begin, std::size_t end);

  std::vector<Part> m_parts;
  std::vector<Node> m_nodes;
};

}  // namespace voxelscope
