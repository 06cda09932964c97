#include "core/geometry/mesh.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace voxelscope {
namespace {

constexpr std::size_t kLeafFaces = 4;
constexpr std::uint32_t kNoFace = ~0U;

double distanceTo(const Box<double>& box, Vec3d point) {
  return length(highest(highest(box.min - point, point - box.max), Vec3d{}));
}

/// The height above the face's plane if the point lies over the face, and otherwise the distance to its rim.
double distanceTo(const Mesh& mesh, const Mesh::Face& face, Vec3d point) {
  const Vec3d normal = mesh.normalOf(face);
  const double height = std::abs(dot(point - mesh.vertices[face[0]], normal)) / length(normal);
  double toRim = INFINITY;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d edge = mesh.vertices[face[(i + 1) % 3]] - mesh.vertices[face[i]];
    const Vec3d offset = point - mesh.vertices[face[i]];
    if (dot(cross(edge, offset), normal) < 0)
      toRim =
          std::min(toRim, length(offset - edge * std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0)));
  }
  // Beyond an edge its two faces are equally near. The one that the point is more nearly over gets it.
  return std::isinf(toRim) ? height : toRim + 1e-6 * (toRim - height);
}

}  // namespace

FaceTree::FaceTree(const Mesh& mesh)
    : m_mesh(mesh),
      m_order(mesh.faces.size()),
      m_boxes(2 * std::bit_ceil(mesh.faces.size() / kLeafFaces + 1)) {
  std::iota(m_order.begin(), m_order.end(), 0);
  build(1, 0, m_order.size());
}

void FaceTree::build(std::size_t node, std::size_t begin, std::size_t end) {
  const auto middleOf = [this](std::uint32_t face) {
    const auto [a, b, c] = m_mesh.faces[face];
    return m_mesh.vertices[a] + m_mesh.vertices[b] + m_mesh.vertices[c];
  };
  Box<double> middles;
  for (std::size_t i = begin; i < end; ++i) {
    middles.add(middleOf(m_order[i]));
    for (const std::uint32_t corner : m_mesh.faces[m_order[i]]) m_boxes[node].add(m_mesh.vertices[corner]);
  }
  if (end - begin <= kLeafFaces) return;
  const Vec3d size = middles.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
  const std::size_t half = (begin + end) / 2;
  std::nth_element(m_order.data() + begin, m_order.data() + half, m_order.data() + end,
                   [&](std::uint32_t a, std::uint32_t b) { return middleOf(a)[axis] < middleOf(b)[axis]; });
  build(2 * node, begin, half);
  build(2 * node + 1, half, end);
}

void FaceTree::search(std::size_t node, std::size_t begin, std::size_t end, Vec3d point, Hit& best) const {
  if (distanceTo(m_boxes[node], point) > best.distance) return;
  if (end - begin <= kLeafFaces) {
    for (std::size_t i = begin; i < end; ++i) {
      const double distance = distanceTo(m_mesh, m_mesh.faces[m_order[i]], point);
      if (distance <= best.distance) best = {distance, m_order[i]};
    }
    return;
  }
  const std::size_t half = (begin + end) / 2;
  const bool secondFirst = distanceTo(m_boxes[2 * node + 1], point) < distanceTo(m_boxes[2 * node], point);
  if (secondFirst) search(2 * node + 1, half, end, point, best);
  search(2 * node, begin, half, point, best);
  if (!secondFirst) search(2 * node + 1, half, end, point, best);
}

std::optional<FaceTree::Hit> FaceTree::nearest(Vec3d point, double within) const {
  Hit best{within, kNoFace};
  search(1, 0, m_order.size(), point, best);
  return best.face != kNoFace ? std::optional(best) : std::nullopt;
}

}  // namespace voxelscope
