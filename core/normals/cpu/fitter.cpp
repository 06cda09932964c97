#include "core/normals/cpu/fitter.hpp"

#include "core/normals/cpu/auto_fitter.hpp"
#include "core/normals/cpu/leaf_fitter.hpp"

namespace voxelscope {

void CpuFitter::index(std::span<const Voxel> voxels, const NormalsSettings& settings,
                      const NormalsRules& rules) {
  if (settings.method == Method::Radius) {
    m_grid.build(voxels, rules.bricks);
  } else {
    m_tree.build(voxels, settings.voxel);
  }
}

void CpuFitter::estimate(std::span<Voxel> voxels, const NormalsSettings& settings, const NormalsRules& rules,
                         const Task& task) const {
  if (settings.method == Method::Radius) return estimateNormals(voxels, m_grid, rules.neighbourhood, task);
  const AdaptiveEstimator estimator(settings, rules);
  const TreeView tree = m_tree.view();
  if (settings.method == Method::Auto) {
    const float grain = rules.lattice.voxel();
    return fitAutomatically(voxels, tree, {estimateNoise(tree, grain), grain, rules.neighbourhood.facing},
                            task);
  }
  constexpr std::size_t kLeavesPerTask = 64;
  const std::size_t leaves = (voxels.size() + TreeView::kLeafPoints - 1) / TreeView::kLeafPoints;
  Chunks::ofSize(leaves, kLeavesPerTask).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    LeafFitter fitter(voxels, tree, estimator, rules.neighbourhood.wide);
    for (std::size_t leaf = begin; leaf < end; ++leaf) {
      task.throwIfCancelled();
      fitter.fit(static_cast<std::uint32_t>(leaf));
    }
    fitter.finish();
  });
}

void countNeighbours(std::span<Voxel> voxels, const NormalsSettings& settings, const NormalsRules& rules,
                     const Task& task) {
  Buffer<Voxel> ours(voxels.begin(), voxels.end());
  CpuFitter fitter;
  fitter.index(ours, settings, rules);
  fitter.estimate(ours, settings, rules, task);
  for (std::size_t i = 0; i < voxels.size(); ++i) voxels[i].neighboursAndStatus = ours[i].neighboursAndStatus;
}

}  // namespace voxelscope
