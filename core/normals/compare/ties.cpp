#include "core/geometry/point_tree.hpp"
#include "core/normals/compare/matching.hpp"
#include "core/normals/cpu/brick_grid.hpp"

#include <atomic>

namespace voxelscope {
namespace {

double largestCentroidShift(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison) {
  float squared = 0;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    if (comparison.voxels[i].match == kUnmatched) continue;
    const Vec3f shift =
        (b.position(b.voxels[comparison.voxels[i].match]) - a.position(a.voxels[i])).as<float>();
    squared = std::max(squared, dot(shift, shift));
  }
  return std::sqrt(squared);
}

/// Only a pair whose distance in A is near the radius can be judged differently in B, so only those are
/// looked up.
void findTiesOnRadius(const NormalsResult& a, const NormalsResult& b, Comparison& comparison,
                      const Task& task) {
  const double radius = a.settings.radius;
  const double tolerance = kTieTolerance * radius;
  const double band = std::min(radius, 2 * (tolerance + largestCentroidShift(a, b, comparison)));
  const auto inner = static_cast<float>((radius - band) * (radius - band));
  const auto outer = static_cast<float>((radius + band) * (radius + band));
  const Sphere neighbourhood(radius, false);
  const auto onRadius = [&](Vec3f offset) {
    return std::abs(length(offset.as<double>()) - radius) <= tolerance;
  };

  std::atomic<std::size_t> pairEnds = 0;
  const auto judge = [&](std::uint32_t centre, std::uint32_t other, Vec3f offsetInA) {
    VoxelComparison& entry = comparison.voxels[centre];
    const std::uint32_t otherInB = comparison.voxels[other].match;
    if (entry.match == kUnmatched || otherInB == kUnmatched) return;
    const Vec3f offsetInB = b.voxels[otherInB].centroid - b.voxels[entry.match].centroid;
    const bool disputed = neighbourhood.contains(offsetInA) != neighbourhood.contains(offsetInB);
    if (!disputed && !onRadius(offsetInA) && !onRadius(offsetInB)) return;
    entry.tie = true;
    entry.neighboursDiffer = entry.neighboursDiffer || disputed;
    pairEnds.fetch_add(1, std::memory_order_relaxed);
  };

  task.throwIfCancelled();
  BrickGrid grid;
  grid.build(a.voxels, Bricks(radius + band, a.settings.voxel));
  const auto searchPatch = [&](const BrickGrid::Patch& patch) {
    const float middle = inner / 2 + outer / 2;
    const float halfWidth = outer / 2 - inner / 2;
    for (std::size_t i = 0; i < patch.centres.count; ++i) {
      const Vec3f centre = patch.centres[i];
      for (std::size_t j = 0; j < patch.candidates.count; ++j) {
        const Vec3f offset = patch.candidates[j] - centre;
        if (std::abs(dot(offset, offset) - middle) <= halfWidth)
          judge(patch.centreVoxels[i], patch.candidateVoxels[j], offset);
      }
    }
  };
  grid.forEachPatch(searchPatch, task);
  comparison.tiePairs = pairEnds / 2;
}

struct NearestSet {
  /// Ascending.
  std::vector<std::uint32_t> indices;
  /// The last that is used and the first that is not are about equally far, or exactly so.
  bool tie = false;
  bool exactTie = false;
};

NearestSet nearestSet(const Voxel& voxel, const PointTree& tree) {
  std::vector<Neighbour> nearest = tree.nearest(voxel.centroid, voxel.neighbours() + 1);
  NearestSet set;
  if (nearest.size() > voxel.neighbours() && voxel.neighbours() > 0) {
    const float unused = nearest.back().squared();
    nearest.pop_back();
    set.tie = unused - nearest.back().squared() <= 2 * kTieTolerance * unused;
    set.exactTie = unused == nearest.back().squared();
  }
  for (const Neighbour& neighbour : nearest) set.indices.push_back(neighbour.index());
  std::ranges::sort(set.indices);
  return set;
}

void findTiesForLast(const NormalsResult& a, const NormalsResult& b, Comparison& comparison,
                     const Task& task) {
  const PointTree treeA(a.voxels, a.settings.voxel);
  const PointTree treeB(b.voxels, b.settings.voxel);
  const auto judge = [&](std::size_t i) {
    task.throwIfCancelled();
    VoxelComparison& entry = comparison.voxels[i];
    if (entry.match == kUnmatched) return;
    NearestSet ofA = nearestSet(a.voxels[i], treeA);
    const NearestSet ofB = nearestSet(b.voxels[entry.match], treeB);
    for (std::uint32_t& index : ofA.indices) index = comparison.voxels[index].match;
    std::ranges::sort(ofA.indices);
    // A library does not say how it broke an exact tie.
    const bool unknown = (ofA.exactTie && a.source == NormalsSource::Library) ||
                         (ofB.exactTie && b.source == NormalsSource::Library);
    entry.tie = ofA.tie || ofB.tie;
    entry.neighboursDiffer = unknown || ofA.indices != ofB.indices;
  };
  parallelForItems(a.voxels.size(), judge, 512);
  comparison.tiePairs =
      static_cast<std::size_t>(std::ranges::count_if(comparison.voxels, &VoxelComparison::tie));
}

}  // namespace

void findTies(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task) {
  comparison.countsTies =
      a.settings.method == Method::Radius || uses(a.settings.method, kNeighboursParameter);
  if (a.settings.method == Method::Radius) findTiesOnRadius(a, b, comparison, task);
  if (uses(a.settings.method, kNeighboursParameter)) findTiesForLast(a, b, comparison, task);
}

}  // namespace voxelscope
