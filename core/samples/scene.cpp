#include "core/samples/scene.hpp"

#include "core/base/random.hpp"

#include <algorithm>
#include <span>

namespace voxelscope {
namespace {

constexpr float kMiss = std::numeric_limits<float>::infinity();

float entryDistance(const Box<float>& box, Vec3f origin, Vec3f inverse) {
  const auto scaled = [&](Vec3f v) { return Vec3f{v.x * inverse.x, v.y * inverse.y, v.z * inverse.z}; };
  const Vec3f a = scaled(box.min - origin);
  const Vec3f b = scaled(box.max - origin);
  const Vec3f near = lowest(a, b);
  const Vec3f far = highest(a, b);
  const float entry = greater(greater(near.x, near.y), greater(near.z, 0.0F));
  return entry <= lesser(far.x, lesser(far.y, far.z)) ? entry : kMiss;
}

float surfaceArea(const Box<float>& box) {
  const Vec3f size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Orders the parts and returns where to cut them so that a ray is least likely to enter both halves.
std::size_t split(std::span<Part> parts) {
  const auto sortAlong = [&](int axis) {
    std::stable_sort(parts.begin(), parts.end(), [axis](const Part& a, const Part& b) {
      return a.solid.centre[axis] < b.solid.centre[axis];
    });
  };
  float bestCost = kMiss;
  int bestAxis = 0;
  std::size_t bestCut = parts.size() / 2;
  std::vector<float> costAfter(parts.size());
  for (int axis = 0; axis < 3; ++axis) {
    sortAlong(axis);
    Box<float> after;
    for (std::size_t cut = parts.size() - 1; cut > 0; --cut) {
      after.add(parts[cut].solid.bounds());
      costAfter[cut] = surfaceArea(after) * static_cast<float>(parts.size() - cut);
    }
    Box<float> before;
    for (std::size_t cut = 1; cut < parts.size(); ++cut) {
      before.add(parts[cut - 1].solid.bounds());
      const float cost = surfaceArea(before) * static_cast<float>(cut) + costAfter[cut];
      if (cost < bestCost) std::tie(bestCost, bestAxis, bestCut) = std::tuple(cost, axis, cut);
    }
  }
  sortAlong(bestAxis);
  return bestCut;
}

}  // namespace

Paint plain(std::uint32_t hex) {
  return [colour = rgb(hex)](Vec3f, Vec3f) { return colour; };
}

Paint mottled(std::uint32_t hex, float size, float contrast) {
  return [=, colour = rgb(hex)](Vec3f position, Vec3f) {
    return colour * (1 + contrast * (blotch(position / size + Vec3f{0.37F, 0.37F, 0.37F}) - 0.5F));
  };
}

float blotch(Vec3f position) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis)
    hash = hash * 0x100000001b3ULL +
           static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(position[axis])));
  return static_cast<float>(scramble(hash) >> 40U) * 0x1p-24F;
}

float cycle(float value, float period) {
  return value / period - std::floor(value / period);
}

Vec3f Workbench::turn(Vec3f v) const {
  const float c = std::cos(m_yaw);
  const float s = std::sin(m_yaw);
  return {c * v.x - s * v.y, s * v.x + c * v.y, v.z};
}

Workbench Workbench::at(Vec3f position, float yawDegrees) const {
  Workbench moved = *this;
  moved.m_origin = m_origin + turn(position);
  moved.m_yaw = m_yaw + yawDegrees * std::numbers::pi_v<float> / 180;
  return moved;
}

void Workbench::add(Solid::Shape shape, Vec3f min, Vec3f max, float ratio, Paint paint) const {
  const Vec3f half = highest(max - min, min - max) / 2;
  m_parts->push_back({{shape,
                       m_origin + turn((min + max) / 2),
                       {turn({1, 0, 0}), turn({0, 1, 0}), Vec3f{0, 0, 1}},
                       half,
                       ratio},
                      std::move(paint)});
}

void Workbench::torus(Vec3f centre, float outerRadius, float tubeRadius, Paint paint) const {
  const Vec3f half{outerRadius, outerRadius, tubeRadius};
  add(Solid::Shape::Torus, centre - half, centre + half, tubeRadius / outerRadius, std::move(paint));
}

void Workbench::cone(Vec3f from, Vec3f to, float fromRadius, float toRadius, Paint paint) const {
  if (toRadius > fromRadius) {  // The wider end must set the size.
    std::swap(from, to);
    std::swap(fromRadius, toRadius);
  }
  const Vec3f along = normalized(turn(to - from));
  const Vec3f across = perpendicular(along);
  m_parts->push_back({{Solid::Shape::Cone,
                       m_origin + turn((from + to) / 2),
                       {across, cross(along, across), along},
                       {fromRadius, fromRadius, length(to - from) / 2},
                       toRadius / fromRadius},
                      std::move(paint)});
}

Scene::Scene(std::vector<Part> parts) : m_parts(std::move(parts)) {
  if (!m_parts.empty()) addNodes(0, m_parts.size());
}

void Scene::addNodes(std::size_t begin, std::size_t end) {
  Box<float> bounds;
  for (std::size_t i = begin; i < end; ++i) bounds.add(m_parts[i].solid.bounds());
  const std::size_t node = m_nodes.size();
  m_nodes.push_back({bounds, static_cast<std::uint32_t>(begin), end - begin == 1});
  if (m_nodes[node].leaf) return;
  const std::size_t middle = begin + split(std::span(m_parts).subspan(begin, end - begin));
  addNodes(begin, middle);
  m_nodes[node].index = static_cast<std::uint32_t>(m_nodes.size());
  addNodes(middle, end);
}

std::optional<SceneHit> Scene::cast(const Ray& ray, float range) const {
  const auto inverseOf = [](float value) { return 1 / (value == 0 ? 1e-20F : value); };
  const Vec3f inverse{inverseOf(ray.direction.x), inverseOf(ray.direction.y), inverseOf(ray.direction.z)};
  std::optional<SceneHit> nearest;
  const auto visit = [&](const auto& self, std::uint32_t index) -> void {
    const Node& node = m_nodes[index];
    if (node.leaf) {
      const auto hit = m_parts[node.index].solid.intersect(ray);
      if (!hit || hit->distance >= range) return;
      range = hit->distance;
      nearest = SceneHit{*hit, &m_parts[node.index]};
      return;
    }
    std::pair first{entryDistance(m_nodes[index + 1].bounds, ray.origin, inverse), index + 1};
    std::pair second{entryDistance(m_nodes[node.index].bounds, ray.origin, inverse), node.index};
    if (second.first < first.first) std::swap(first, second);
    if (first.first < range) self(self, first.second);
    if (second.first < range) self(self, second.second);
  };
  if (!m_nodes.empty()) visit(visit, 0);
  return nearest;
}

}  // namespace voxelscope
