#include "core/compare/comparison.hpp"

#include "core/normals/cpu/brick_grid.hpp"

#include <atomic>
#include <numbers>

namespace voxelscope {
namespace {

void matchCells(const NormalsResult& a, const NormalsResult& b, Comparison& comparison) {
  comparison.voxels.resize(a.voxels.size());
  std::uint32_t j = 0;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    for (; j < b.voxels.size() && CellOrder()(b.voxels[j].cell, a.voxels[i].cell); ++j)
      comparison.onlyInB.push_back(j);
    if (j < b.voxels.size() && b.voxels[j].cell == a.voxels[i].cell) comparison.voxels[i].match = j++;
  }
  for (; j < b.voxels.size(); ++j) comparison.onlyInB.push_back(j);
}

double largestCentroidShift(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison) {
  float squared = 0;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    if (comparison.voxels[i].match == kUnmatched) continue;
    const Vec3f shift = b.voxels[comparison.voxels[i].match].centroid - a.voxels[i].centroid;
    squared = std::max(squared, dot(shift, shift));
  }
  return std::sqrt(squared);
}

/// Only a pair whose distance in A is near the radius can be judged differently in B, so only those are
/// looked up.
void findTies(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task) {
  const double radius = a.settings.radius;
  const double tolerance = kTieTolerance * radius;
  const double band = std::min(radius, 2 * (tolerance + largestCentroidShift(a, b, comparison)));
  const auto inner = static_cast<float>((radius - band) * (radius - band));
  const auto outer = static_cast<float>((radius + band) * (radius + band));
  const Neighbourhood neighbourhood(a.settings, {});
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

void measureAngles(const NormalsResult& a, const NormalsResult& b, Comparison& comparison) {
  parallelForItems(a.voxels.size(), [&](std::size_t i) {
    VoxelComparison& entry = comparison.voxels[i];
    entry.angle = quietNan();
    if (entry.match == kUnmatched) return;
    const Voxel& ours = a.voxels[i];
    const Voxel& theirs = b.voxels[entry.match];
    entry.neighboursDiffer = entry.neighboursDiffer || ours.neighbours() != theirs.neighbours();
    if (ours.hasNormal() && theirs.hasNormal())
      entry.angle = static_cast<float>(signFreeAngle(ours.normal, theirs.normal));
  });
}

void tally(const NormalsResult& a, const NormalsResult& b, Comparison& comparison) {
  std::array<std::vector<double>, 3> angles;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    const VoxelComparison& entry = comparison.voxels[i];
    if (entry.match == kUnmatched) {
      ++comparison.onlyInA;
      continue;
    }
    const Voxel& ours = a.voxels[i];
    const Voxel& theirs = b.voxels[entry.match];
    ++comparison.matched;
    if (entry.tie) ++comparison.tieVoxels;
    if (entry.neighboursDiffer) ++comparison.neighboursDiffer;
    if (std::isnan(entry.angle)) {
      ++comparison.invalid;
      if (ours.hasNormal() || theirs.hasNormal()) ++comparison.invalidOnOneSide;
      continue;
    }
    if (dot(ours.normal, theirs.normal) < 0) ++comparison.signFlips;
    angles[0].push_back(entry.angle);
    if (ours.status() == Status::Ok && theirs.status() == Status::Ok) angles[1].push_back(entry.angle);
    if (!entry.neighboursDiffer) angles[2].push_back(entry.angle);
  }
  const std::array groups{&comparison.all, &comparison.stable, &comparison.sameNeighbours};
  parallelFor(groups.size(),
              [&](std::size_t group) { *groups[group] = summarise(std::move(angles[group])); });
}

}  // namespace

double signFreeAngle(Vec3f a, Vec3f b) {
  const Vec3d u = a.as<double>();
  const Vec3d v = b.as<double>();
  return std::atan2(length(cross(u, v)), std::abs(dot(u, v))) * 180 / std::numbers::pi;
}

Comparison compareNormals(const NormalsResult& a, const NormalsResult& b, const Task& task) {
  if (!(a.settings == b.settings && a.origin == b.origin))
    throw Error("the two results have different settings or origins, so their cells do not match");
  task.report("Comparing", 0);
  Comparison comparison;
  matchCells(a, b, comparison);
  findTies(a, b, comparison, task);
  measureAngles(a, b, comparison);
  task.throwIfCancelled();
  tally(a, b, comparison);
  return comparison;
}

}  // namespace voxelscope
