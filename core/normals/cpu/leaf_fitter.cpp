#include "core/normals/cpu/leaf_fitter.hpp"

#include <algorithm>

namespace voxelscope {

void LeafFitter::fit(std::uint32_t leaf) {
  const std::uint32_t node = m_tree.firstLeaf + leaf;
  const std::span centres(m_tree.points + m_tree.leafBegin(node), m_tree.points + m_tree.leafEnd(node));
  m_estimator.countsNeighbours() ? fitToNearest(centres, m_tree.boxes[node])
                                 : fitToSpheres(centres, m_tree.boxes[node]);
}

void LeafFitter::gatherFrom(std::uint32_t node, const Box<float>& box, float limit) {
  const auto reaches = [&](Vec3f low, Vec3f high) {
    const Vec3f gap = highest(highest(low - box.max, box.min - high), Vec3f{});
    return dot(gap, gap) <= limit;
  };
  if (!reaches(m_tree.boxes[node].min, m_tree.boxes[node].max)) return;
  if (node < m_tree.firstLeaf) {
    gatherFrom(2 * node, box, limit);
    return gatherFrom(2 * node + 1, box, limit);
  }
  if (const std::size_t needed = m_count + TreeView::kLeafPoints + kSimdPadding; m_x.size() < needed) {
    for (Buffer<float>* column : {&m_x, &m_y, &m_z, &m_squared}) column->resize(2 * needed);
    m_index.resize(2 * needed);
  }
  for (std::uint32_t i = m_tree.leafBegin(node); i < m_tree.leafEnd(node); ++i) {
    const auto [position, index] = m_tree.points[i];
    m_x[m_count] = position.x;
    m_y[m_count] = position.y;
    m_z[m_count] = position.z;
    m_index[m_count] = index;
    m_count += reaches(position, position) ? 1 : 0;
  }
}

void LeafFitter::gather(const Box<float>& box, float limit) {
  m_count = 0;
  gatherFrom(1, box, std::min(limit, TreeView::kAnyDistance));
  for (Buffer<float>* axis : {&m_x, &m_y, &m_z}) std::fill_n(&(*axis)[m_count], kSimdPadding, INFINITY);
}

void LeafFitter::fitToSpheres(std::span<const TreePoint> centres, const Box<float>& box) {
  double radius = 0;
  for (const TreePoint& centre : centres)
    radius = std::max(radius, m_estimator.largestRadiusAt(centre.position));
  gather(box, Sphere(radius, m_wide).radiusSquared);
  const Candidates candidates{m_x.data(), m_y.data(), m_z.data(), m_count};
  for (const TreePoint& centre : centres) {
    Voxel& voxel = m_voxels[centre.index];
    if (m_wide) {
      m_estimator.fitToSpheres(voxel, [&](const Sphere& sphere) {
        return sumOneByOne<WideMoments>(centre.position, candidates, sphere);
      });
    } else {
      m_estimator.fitToSpheres(
          voxel, [&](const Sphere& sphere) { return sumNeighbours(centre.position, candidates, sphere); });
    }
  }
}

std::uint32_t LeafFitter::listBelow(Vec3f centre, float below) {
  const std::size_t count = m_count;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f offset = Vec3f{m_x[i], m_y[i], m_z[i]} - centre;
    m_squared[i] = dot(offset, offset);
  }
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    m_found[found] = Neighbour::at(m_squared[i], m_index[i]);
    found += m_squared[i] < below ? 1 : 0;
  }
  return found;
}

// How far the k nearest reach is guessed from the voxels before. A guess that finds k is as good as knowing;
// one that does not costs a wider guess, and then a search of the tree.
void LeafFitter::fitToNearest(std::span<const TreePoint> centres, const Box<float>& box) {
  constexpr float kMargin = 1.4F;
  const std::uint32_t most = m_estimator.mostNeighbours();
  const float cap = m_estimator.squaredCap();
  m_found.resize(std::max<std::size_t>(m_found.size(), most));
  if (m_leafReach == 0 && m_tree.nearest(centres[0].position, most, cap, m_found.data()) > 0)
    m_lastReach = m_leafReach = m_found[0].squared();
  const float listed = std::min(cap, kMargin * std::exchange(m_leafReach, 0));
  gather(box, listed);
  m_found.resize(std::max(m_found.size(), m_count + 1));

  for (const TreePoint& centre : centres) {
    const float guess = std::min(listed, kMargin * m_lastReach);
    std::uint32_t found = listBelow(centre.position, guess);
    if (found < most && guess < listed) found = listBelow(centre.position, listed);
    if (found < most && listed < cap) found = m_tree.nearest(centre.position, most, cap, m_found.data());
    if (found > most) std::nth_element(m_found.begin(), m_found.begin() + most - 1, m_found.begin() + found);
    found = std::min(found, most);
    const float farthest = m_estimator.fitToFound(m_voxels[centre.index], m_found.data(), found,
                                                  [this](std::uint32_t i) { return m_voxels[i].centroid; });
    m_lastReach = found == most ? farthest : cap;
    m_leafReach = std::max(m_leafReach, m_lastReach);
  }
}

}  // namespace voxelscope
