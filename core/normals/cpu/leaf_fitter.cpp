#include "core/normals/cpu/leaf_fitter.hpp"

#include <algorithm>

namespace voxelscope {

void LeafFitter::fit(std::uint32_t leaf) {
  const std::uint32_t node = m_tree.firstLeaf + leaf;
  const std::span centres(m_tree.points + m_tree.leafBegin(node), m_tree.points + m_tree.leafEnd(node));
  m_estimator.countsNeighbours() ? fitToNearest(centres, m_tree.boxes[node])
                                 : fitToSpheres(centres, m_tree.boxes[node]);
}

void LeafFitter::fitToSpheres(std::span<const TreePoint> centres, const Box<float>& box) {
  double radius = 0;
  for (const TreePoint& centre : centres)
    radius = std::max(radius, m_estimator.largestRadiusAt(centre.position));
  m_nearby.gather(m_tree, box, Sphere(radius, m_wide).radiusSquared);
  const Candidates candidates = m_nearby.candidates();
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
  const Candidates candidates = m_nearby.candidates();
  const std::size_t count = candidates.count;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f offset = candidates[i] - centre;
    m_squared[i] = dot(offset, offset);
  }
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    m_found[found] = Neighbour::at(m_squared[i], m_nearby.indexOf(i));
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
  m_nearby.gather(m_tree, box, listed);
  m_found.resize(std::max(m_found.size(), m_nearby.candidates().count + 1));
  m_squared.resize(m_found.size());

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
