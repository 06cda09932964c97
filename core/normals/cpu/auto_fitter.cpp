#include "core/normals/cpu/auto_fitter.hpp"

#include "core/base/parallel.hpp"
#include "core/normals/cpu/nearby_points.hpp"

#include <atomic>
#include <vector>

namespace voxelscope {

float estimateNoise(const TreeView& tree, float grain) {
  std::vector<std::uint32_t> bins(NoiseVotes::kBins);
  parallelForItems(tree.count, [&](std::size_t i) {
    const Vec3f point = tree.points[i].position;
    if (NoiseVotes::isVoter(point, tree.count))
      ++std::atomic_ref(bins[NoiseVotes::binFor(tree, point, grain, TreeWindows{tree, point})]);
  });
  return NoiseVotes::noiseOf(bins.data());
}

void fitAutomatically(std::span<Voxel> voxels, const TreeView& tree, const AutoFit& rules, const Task& task) {
  constexpr std::size_t kLeavesPerTask = 32;
  const std::size_t leaves = (voxels.size() + TreeView::kLeafPoints - 1) / TreeView::kLeafPoints;
  Chunks::ofSize(leaves, kLeavesPerTask).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    NearbyPoints nearby;
    for (auto node = static_cast<std::uint32_t>(tree.firstLeaf + begin); node < tree.firstLeaf + end;
         ++node) {
      task.throwIfCancelled();
      // The points of a leaf share one list, which grows when a window outgrows it.
      float listed = 0;
      for (std::uint32_t i = tree.leafBegin(node); i < tree.leafEnd(node); ++i) {
        const TreePoint centre = tree.points[i];
        rules.fit(voxels[centre.index], tree, [&](const FitWindow& window) {
          if (window.radiusSquared > listed)
            nearby.gather(tree, tree.boxes[node], listed = 1.3F * window.radiusSquared);
          return sumWindow(centre.position, nearby.candidates(), window).plane();
        });
      }
    }
  });
}

}  // namespace voxelscope
