#include "core/normals/cpu/nearby_points.hpp"

#include <algorithm>

namespace voxelscope {

void NearbyPoints::gatherFrom(const TreeView& tree, std::uint32_t node, const Box<float>& box, float limit) {
  const auto reaches = [&](Vec3f low, Vec3f high) {
    const Vec3f gap = highest(highest(low - box.max, box.min - high), Vec3f{});
    return dot(gap, gap) <= limit;
  };
  if (!reaches(tree.boxes[node].min, tree.boxes[node].max)) return;
  if (node < tree.firstLeaf) {
    gatherFrom(tree, 2 * node, box, limit);
    return gatherFrom(tree, 2 * node + 1, box, limit);
  }
  if (const std::size_t needed = m_count + TreeView::kLeafPoints + kSimdPadding; m_x.size() < needed) {
    for (Buffer<float>* column : {&m_x, &m_y, &m_z}) column->resize(2 * needed);
    m_index.resize(2 * needed);
  }
  for (std::uint32_t i = tree.leafBegin(node); i < tree.leafEnd(node); ++i) {
    const auto [position, index] = tree.points[i];
    m_x[m_count] = position.x;
    m_y[m_count] = position.y;
    m_z[m_count] = position.z;
    m_index[m_count] = index;
    m_count += reaches(position, position) ? 1 : 0;
  }
}

void NearbyPoints::gather(const TreeView& tree, const Box<float>& box, float limit) {
  m_count = 0;
  gatherFrom(tree, 1, box, std::min(limit, TreeView::kAnyDistance));
  for (Buffer<float>* axis : {&m_x, &m_y, &m_z}) std::fill_n(&(*axis)[m_count], kSimdPadding, INFINITY);
}

}  // namespace voxelscope
