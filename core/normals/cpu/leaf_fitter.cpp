#include "core/normals/cpu/leaf_fitter.hpp"

#include <algorithm>

namespace voxelscope {

namespace {

/// On squared distances: for one voxel over the last, and for a leaf over the last.
constexpr float kGuessMargin = 1.6F;
constexpr float kListMargin = 1.3F;

}  // namespace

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

bool LeafFitter::fitFromNearby(const TreePoint& centre, float listed) {
  const std::uint32_t most = m_estimator.mostNeighbours();
  const float guess = std::min(listed, kGuessMargin * m_lastReach);
  std::uint32_t found = m_nearest.list(centre.position, m_nearby, guess);
  if (found < most && guess < listed) found = m_nearest.list(centre.position, m_nearby, listed);
  if (found < most && listed < m_estimator.squaredCap()) return false;

  const float farthest = m_nearest.keep(most, m_nearby);
  Sphere all(0, false);
  std::tie(all.radiusSquared, all.scale) = std::pair(INFINITY, m_estimator.scaleFor(farthest));
  m_batch.add(m_voxels[centre.index], sumNeighbours(centre.position, m_nearest.candidates(), all));
  m_lastReach = found >= most ? farthest : listed;
  return true;
}

// How far the k nearest reach is guessed from the voxels before. A guess that finds k is as good as knowing.
// Those for which it does not get a wider one, and then each a search of the tree.
void LeafFitter::fitToNearest(std::span<const TreePoint> centres, Box<float> box) {
  const std::uint32_t most = m_estimator.mostNeighbours();
  const float cap = m_estimator.squaredCap();
  std::array<TreePoint, TreeView::kLeafPoints> failed;
  float reach = std::exchange(m_leafReach, 0);
  for (int attempt = 0; attempt < 3 && reach > 0 && !centres.empty(); ++attempt, reach *= 3) {
    const float listed = std::min(cap, kListMargin * reach);
    // A leaf that spans a gap, or a guess from a far sparser place, would list too many.
    if (!m_nearby.gather(m_tree, box, listed, 32 * (most + TreeView::kLeafPoints))) break;
    std::size_t failures = 0;
    box = {};
    for (const TreePoint centre : centres) {
      if (fitFromNearby(centre, listed)) {
        m_leafReach = std::max(m_leafReach, m_lastReach);
      } else {
        box.add((failed.at(failures++) = centre).position);
      }
    }
    centres = std::span(failed).first(failures);
  }
  for (const TreePoint& centre : centres) {
    std::array<Neighbour, kMostNearest> heap;
    const std::uint32_t found = m_tree.nearest(centre.position, most, cap, heap.data());
    const float farthest = m_estimator.fitToFound(m_voxels[centre.index], heap.data(), found,
                                                  [this](std::uint32_t i) { return m_voxels[i].centroid; });
    m_lastReach = found == most ? farthest : cap;
    m_leafReach = std::max(m_leafReach, m_lastReach);
  }
}

}  // namespace voxelscope
