#include "core/samples/solid.hpp"

#include <span>

namespace voxelscope {
namespace {

// These work in the solid's unit space, where a direction is not of unit length but distances are unchanged.
using Hit = std::optional<SurfaceHit>;

/// The solid is the points p with dot(normal, p) <= 1 for every face.
Hit enterConvex(const Ray& ray, std::span<const Vec3f> faces) {
  SurfaceHit entry{-std::numeric_limits<float>::infinity(), {}};
  float exit = std::numeric_limits<float>::infinity();
  for (const Vec3f& face : faces) {
    const float speed = dot(face, ray.direction);
    const float room = 1 - dot(face, ray.origin);
    if (speed == 0 && room < 0) return std::nullopt;
    if (speed > 0) exit = std::min(exit, room / speed);
    if (speed < 0 && room / speed > entry.distance) entry = {room / speed, face};
  }
  return entry.distance <= exit ? Hit(entry) : std::nullopt;
}

Hit enterSphere(const Ray& ray) {
  const float a = dot(ray.direction, ray.direction);
  const float b = dot(ray.origin, ray.direction);
  const float discriminant = b * b - a * (dot(ray.origin, ray.origin) - 1);
  if (discriminant < 0) return std::nullopt;
  const float distance = (-b - std::sqrt(discriminant)) / a;
  return SurfaceHit{distance, ray.at(distance)};
}

Hit enterCone(const Ray& ray, float top) {
  const float slope = (top - 1) / 2;
  const auto radiusAt = [&](float z) { return (top + 1) / 2 + slope * z; };
  const Vec3f o = ray.origin;
  const Vec3f d = ray.direction;
  if (d.z != 0) {
    const float cap = d.z < 0 ? 1.0F : -1.0F;
    const float distance = (cap - o.z) / d.z;
    const Vec3f p = ray.at(distance);
    if (p.x * p.x + p.y * p.y < radiusAt(cap) * radiusAt(cap)) return SurfaceHit{distance, {0, 0, cap}};
  }
  const double growth = slope * d.z;
  const double start = radiusAt(o.z);
  const double a = double{d.x} * d.x + double{d.y} * d.y - growth * growth;
  const double b = double{o.x} * d.x + double{o.y} * d.y - start * growth;
  const double discriminant = b * b - a * (double{o.x} * o.x + double{o.y} * o.y - start * start);
  if (discriminant < 0 || a == 0) return std::nullopt;
  const auto distance = static_cast<float>((-b - std::sqrt(discriminant)) / a);
  const Vec3f p = ray.at(distance);
  if (!(std::abs(p.z) <= 1) || (p.x == 0 && p.y == 0)) return std::nullopt;
  return SurfaceHit{distance, {p.x, p.y, -slope * radiusAt(p.z)}};
}

/// Steps along the ray by the distance to the surface, which can never overshoot.
Hit enterTorus(Ray ray, float tube) {
  ray.origin.z *= tube;
  ray.direction.z *= tube;
  const float speed = length(ray.direction);
  float distance = -1.01F / speed;
  for (int step = 0; step < 400 && distance * speed < 1.01F; ++step) {
    const Vec3f p = ray.at(distance);
    const float toRing = (1 - tube) / std::max(std::hypot(p.x, p.y), 1e-9F);
    const Vec3f outward = p - Vec3f{p.x * toRing, p.y * toRing, 0};
    const float gap = length(outward) - tube;
    if (gap < 2e-6F) return SurfaceHit{distance, {outward.x, outward.y, outward.z * tube}};
    distance += gap / speed;
  }
  return std::nullopt;
}

Hit enter(const Solid& solid, const Ray& ray) {
  static constexpr std::array<Vec3f, 6> kBox{
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  static constexpr std::array<Vec3f, 5> kGable{{{1, 0, 0}, {-1, 0, 0}, {0, 2, 1}, {0, -2, 1}, {0, 0, -1}}};
  switch (solid.shape) {
    case Solid::Shape::Box: return enterConvex(ray, kBox);
    case Solid::Shape::Gable: return enterConvex(ray, kGable);
    case Solid::Shape::Ellipsoid: return enterSphere(ray);
    case Solid::Shape::Cone: return enterCone(ray, solid.ratio);
    case Solid::Shape::Torus: break;
  }
  return enterTorus(ray, solid.ratio);
}

}  // namespace

Box<float> Solid::bounds() const {
  Vec3f reach{};
  for (int i = 0; i < 3; ++i) reach = reach + highest(axes[i], -axes[i]) * halfSize[i];
  return {centre - reach, centre + reach};
}

std::optional<SurfaceHit> Solid::intersect(const Ray& ray) const {
  // Starting from the ray's closest point keeps float32 accurate for a small solid far away.
  const float closest = dot(centre - ray.origin, ray.direction);
  const auto toUnit = [this](Vec3f v) {
    return Vec3f{dot(v, axes[0]) / halfSize.x, dot(v, axes[1]) / halfSize.y, dot(v, axes[2]) / halfSize.z};
  };
  const Hit hit = enter(*this, {toUnit(ray.at(closest) - centre), toUnit(ray.direction)});
  if (!hit || closest + hit->distance <= 0) return std::nullopt;
  const Vec3f n = hit->normal;
  return SurfaceHit{
      closest + hit->distance,
      normalized(axes[0] * (n.x / halfSize.x) + axes[1] * (n.y / halfSize.y) + axes[2] * (n.z / halfSize.z))};
}

}  // namespace voxelscope
