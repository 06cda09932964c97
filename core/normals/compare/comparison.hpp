#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"
#include "core/timing/statistics.hpp"

namespace voxelscope {

inline constexpr std::uint32_t kUnmatched = ~0U;

/// A pair of centroids is a tie when its distance is within this share of the radius, or the sides disagree
/// on it.
inline constexpr double kTieTolerance = 1e-5;

inline constexpr double kClearFlipDegrees = 45;
inline constexpr std::array kWithinDegrees{5, 10, 30};
/// Two fits of the same neighbours in float32 differ by less than this.
inline constexpr double kRoundingDegrees = 0.01;

enum class Matching {
  /// The two grids are equal.
  ByCell,
  /// One side was given the other's centroids.
  SameCentroids,
  /// Each of A's voxels has B's nearest, which others may have too.
  Nearest,
};

struct VoxelComparison {
  /// The index of B's voxel, or kUnmatched.
  std::uint32_t match = kUnmatched;
  /// Sign-free, in degrees. NaN unless both have a normal.
  float angle = 0;
  /// Another centroid lies on the search radius, or is as far as the last of the k nearest, so rounding
  /// decides whether it is a neighbour.
  bool tie = false;
  bool neighboursDiffer = false;
};

struct Comparison {
  Matching matching = Matching::ByCell;
  /// For the nearest centroid, how far away it may be.
  double reach = 0;
  /// Between matched centroids.
  double meanDistance = 0;
  /// The sides chose neighbours by one rule among the same centroids. If not, there are no ties, and no voxel
  /// counts as having the same neighbours or different ones.
  bool comparesNeighbours = false;
  /// And that rule is not a growing or multi-scale radius.
  bool countsTies = false;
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
  std::size_t oppositeSigns = 0;
  /// The same, unless a side follows PCL's rule where the other follows ours: then those that break their
  /// side's rule.
  std::size_t signFlips = 0;
  /// Those of the flips that are stable and within kClearFlipDegrees, and so cannot be put down to the fit.
  std::size_t clearFlips = 0;
  /// The side, 0 or 1, that was judged by PCL's rule, and the point that its normals face.
  std::optional<std::size_t> followsPcl;
  Vec3d pclViewpoint{};
  std::size_t tiePairs = 0;
  std::size_t tieVoxels = 0;
  std::size_t neighboursDiffer = 0;

  /// Angles in degrees: over all voxels with two normals, those that are ok on both sides, and those whose
  /// neighbour sets agree.
  Statistics all{};
  Statistics stable{};
  Statistics sameNeighbours{};
  /// These are over the voxels of `all`. The shares are those under each of kWithinDegrees.
  double rmsDegrees = NAN;
  std::array<double, kWithinDegrees.size()> sharesWithin{};
  /// A side is a mesh, so a voxel that it gave no normal is left out on purpose.
  std::size_t farFromMesh = 0;
  /// The same where B is another frame, which has no normal there.
  std::size_t unseen = 0;

  std::size_t unmatched() const { return onlyInA + onlyInB.size(); }
  double wrongWayShare() const { return static_cast<double>(oppositeSigns) / static_cast<double>(all.count); }
  /// Whether rounding explains all but a stray voxel here and there.
  bool agrees() const {
    return all.count > 0 && all.p99 < kRoundingDegrees && all.mean < kRoundingDegrees &&
           1000 * (unmatched() + invalidOnOneSide + signFlips) <= all.count;
  }
};

/// In degrees from 0 to 90. By atan2, since acos cannot resolve small angles.
double signFreeAngle(Vec3f a, Vec3f b);

double rootMeanSquare(std::span<const double> angles);
/// The share under each of kWithinDegrees.
std::array<double, kWithinDegrees.size()> sharesWithin(std::span<const double> angles);

/// The share of these voxels that have one of the others within a voxel's diagonal.
double shareNear(const NormalsResult& these, const NormalsResult& others, const Task& task = {});

Comparison compareNormals(const NormalsResult& a, const NormalsResult& b, const Task& task = {});

}  // namespace voxelscope
