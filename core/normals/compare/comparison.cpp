#include "core/normals/compare/comparison.hpp"

#include "core/base/parallel.hpp"
#include "core/normals/compare/matching.hpp"

#include <array>
#include <numbers>
#include <numeric>

namespace voxelscope {
namespace {

void measureAngles(const NormalsResult& a, const NormalsResult& b, Comparison& comparison) {
  parallelForItems(a.voxels.size(), [&](std::size_t i) {
    VoxelComparison& entry = comparison.voxels[i];
    entry.angle = quietNan();
    if (entry.match == kUnmatched) return;
    const Voxel& ours = a.voxels[i];
    const Voxel& theirs = b.voxels[entry.match];
    if (comparison.comparesNeighbours && ours.neighbours() != theirs.neighbours())
      entry.neighboursDiffer = true;
    if (ours.hasNormal() && theirs.hasNormal())
      entry.angle = static_cast<float>(signFreeAngle(ours.normal, theirs.normal));
  });
}

/// A file under test may not excuse its own errors by calling them unstable.
bool unheeded(const NormalsResult& side, const NormalsResult& other) {
  return side.source == NormalsSource::File && other.source != NormalsSource::File;
}

void tally(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task) {
  // A slider that moves on should not wait for the rest.
  constexpr std::size_t kBetweenChecks = 1U << 15U;
  std::array<std::vector<double>, 3> angles;
  double distances = 0;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    if (i % kBetweenChecks == 0) task.throwIfCancelled();
    const VoxelComparison& entry = comparison.voxels[i];
    if (entry.match == kUnmatched) {
      ++comparison.onlyInA;
      continue;
    }
    const Voxel& ours = a.voxels[i];
    const Voxel& theirs = b.voxels[entry.match];
    ++comparison.matched;
    distances += length(a.position(ours) - b.position(theirs));
    if (entry.tie) ++comparison.tieVoxels;
    if (entry.neighboursDiffer) ++comparison.neighboursDiffer;
    if (std::isnan(entry.angle)) {
      ++comparison.invalid;
      if ((a.source == NormalsSource::Mesh && !ours.hasNormal()) ||
          (b.source == NormalsSource::Mesh && !theirs.hasNormal())) {
        ++comparison.farFromMesh;
      } else if (b.source == NormalsSource::Previous && !theirs.hasNormal()) {
        ++comparison.unseen;
      } else if (ours.hasNormal() || theirs.hasNormal()) {
        ++comparison.invalidOnOneSide;
      }
      continue;
    }
    const bool stable =
        (ours.status() == Status::Ok || unheeded(a, b)) && (theirs.status() == Status::Ok || unheeded(b, a));
    if (dot(ours.normal, theirs.normal) < 0) {
      comparison.signFlips = ++comparison.oppositeSigns;
      if (stable && entry.angle < kClearFlipDegrees) ++comparison.clearFlips;
    }
    angles[0].push_back(entry.angle);
    if (stable) angles[1].push_back(entry.angle);
    if (comparison.comparesNeighbours && !entry.neighboursDiffer) angles[2].push_back(entry.angle);
  }
  comparison.meanDistance = distances / static_cast<double>(comparison.matched);
  comparison.rmsDegrees = rootMeanSquare(angles[0]);
  comparison.sharesWithin = sharesWithin(angles[0]);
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

double rootMeanSquare(std::span<const double> angles) {
  return std::sqrt(std::inner_product(angles.begin(), angles.end(), angles.begin(), 0.0) /
                   static_cast<double>(angles.size()));
}

std::array<double, kWithinDegrees.size()> sharesWithin(std::span<const double> angles) {
  std::array<double, kWithinDegrees.size()> shares{};
  std::ranges::transform(kWithinDegrees, shares.begin(), [&](int limit) {
    return static_cast<double>(
               std::ranges::count_if(angles, [limit](double angle) { return angle < limit; })) /
           static_cast<double>(angles.size());
  });
  return shares;
}

Comparison compareNormals(const NormalsResult& a, const NormalsResult& b, const Task& task) {
  task.report("Comparing", 0);
  Comparison comparison;
  matchVoxels(a, b, comparison, task);
  task.throwIfCancelled();
  comparison.comparesNeighbours = a.fitted() && b.fitted() && comparison.matching != Matching::Nearest &&
                                  sameNeighbourRule(a.settings, b.settings);
  if (comparison.comparesNeighbours) findTies(a, b, comparison, task);
  measureAngles(a, b, comparison);
  tally(a, b, comparison, task);
  return comparison;
}

}  // namespace voxelscope
