#pragma once

#include "core/normals/adaptive.hpp"
#include "core/normals/cpu/nearby_points.hpp"

#include <span>

namespace voxelscope {

/// Fits the voxels of a tree's leaves. Those of one leaf have much the same neighbours, so it searches the
/// tree once for them all, and each then picks its own from a short list. For one thread.
class LeafFitter {
public:
  LeafFitter(std::span<Voxel> voxels, const TreeView& tree, const AdaptiveEstimator& estimator, bool wide)
      : m_voxels(voxels), m_tree(tree), m_estimator(estimator), m_wide(wide) {}

  /// It is quickest with leaves in order.
  void fit(std::uint32_t leaf);

private:
  void fitToSpheres(std::span<const TreePoint> centres, const Box<float>& box);
  void fitToNearest(std::span<const TreePoint> centres, const Box<float>& box);
  /// Puts the listed points that are nearer than that in m_found, and returns how many there are.
  std::uint32_t listBelow(Vec3f centre, float below);

  std::span<Voxel> m_voxels;
  TreeView m_tree;
  const AdaptiveEstimator& m_estimator;
  bool m_wide;

  NearbyPoints m_nearby;
  Buffer<float> m_squared;
  Buffer<Neighbour> m_found;
  /// Squared distances to the last of the k nearest: of the last voxel, and the largest in the last leaf.
  float m_lastReach = 0;
  float m_leafReach = 0;
};

}  // namespace voxelscope
