#pragma once

#include "core/base/task.hpp"
#include "core/bench/statistics.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

inline constexpr std::uint32_t kUnmatched = ~0U;

/// A pair of centroids is a tie when its distance is within this share of the radius, or the sides disagree
/// on it.
inline constexpr double kTieTolerance = 1e-5;

struct VoxelComparison {
  /// The index of B's voxel in the same cell, or kUnmatched.
  std::uint32_t match = kUnmatched;
  /// Sign-free, in degrees. NaN unless both have a normal.
  float angle = 0;
  /// Another centroid lies on the search radius, so rounding decides whether it is a neighbour.
  bool tie = false;
  bool neighboursDiffer = false;
};

/// Two results on one lattice, matched by cell.
struct Comparison {
  /// One for each of A's voxels.
  std::vector<VoxelComparison> voxels;
  /// Indices of B's voxels.
  std::vector<std::uint32_t> onlyInB;

  std::size_t matched = 0;
  std::size_t onlyInA = 0;
  /// Matched, but without a normal on one side or both. These are in no statistic.
  std::size_t invalid = 0;
  /// Those of the invalid voxels that have a normal on one side.
  std::size_t invalidOnOneSide = 0;
  /// The normals point to opposite sides.
  std::size_t signFlips = 0;
  std::size_t tiePairs = 0;
  std::size_t tieVoxels = 0;
  std::size_t neighboursDiffer = 0;

  /// Angles in degrees: over all voxels with two normals, those that are ok on both sides, and those whose
  /// neighbour sets agree.
  Statistics all{};
  Statistics stable{};
  Statistics sameNeighbours{};

  std::size_t unmatched() const { return onlyInA + onlyInB.size(); }
};

/// In degrees from 0 to 90. By atan2, since acos cannot resolve small angles.
double signFreeAngle(Vec3f a, Vec3f b);

/// Throws Error unless both were computed with the same settings and origin.
Comparison compareNormals(const NormalsResult& a, const NormalsResult& b, const Task& task = {});

}  // namespace voxelscope
