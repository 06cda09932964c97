#pragma once

#include "core/normals/adaptive.hpp"
#include "core/normals/cpu/fit_batch.hpp"
#include "core/normals/cpu/nearest_list.hpp"

#include <span>

namespace voxelscope {

/// Fits the voxels of a tree's leaves. Those of one leaf have much the same neighbours, so it searches the
/// tree once for them all, and each then picks its own from a short list. For one thread.
class LeafFitter {
public:
  LeafFitter(std::span<Voxel> voxels, const TreeView& tree, const AdaptiveEstimator& estimator, bool wide)
      : m_voxels(voxels), m_tree(tree), m_estimator(estimator), m_wide(wide), m_batch(estimator.facing()) {}

  /// It is quickest with leaves in order. Their voxels have their normals after finish() at the latest.
  void fit(std::uint32_t leaf);
  void finish() { m_batch.finish(); }

private:
  void fitToSpheres(std::span<const TreePoint> centres, const Box<float>& box);
  void fitToNearest(std::span<const TreePoint> centres, Box<float> box);
  /// False if the nearby points, which reach to `listed`, may not hold all of its nearest.
  bool fitFromNearby(const TreePoint& centre, float listed);

  std::span<Voxel> m_voxels;
  TreeView m_tree;
  const AdaptiveEstimator& m_estimator;
  bool m_wide;

  NearbyPoints m_nearby;
  NearestList m_nearest;
  FitBatch m_batch;
  /// Squared distances to the last of the k nearest: of the last voxel, and the largest in the last leaf.
  float m_lastReach = 0;
  float m_leafReach = 0;
};

}  // namespace voxelscope
