#pragma once

#include "core/normals/compare/comparison.hpp"

namespace voxelscope {

/// Limits that a comparison must keep within.
struct AccuracyGate {
  static constexpr double kDefaultMissingPercent = 1;
  /// Of the clear flips.
  static constexpr double kDefaultFlipsPercent = 1;

  std::optional<double> meanDegrees;
  std::optional<double> p95Degrees;
  std::optional<double> maxDegrees;
  /// Of voxels that are unmatched or have a normal on one side only. Angles alone would pass a result of
  /// NaNs.
  std::optional<double> missingPercent;
  /// Of the compared normals.
  std::optional<double> flipsPercent;
  /// The angles are those of the voxels that are stable on both sides.
  bool stableOnly = false;
  bool ignoresSigns = false;

  bool isSet() const { return meanDegrees || p95Degrees || maxDegrees || missingPercent || flipsPercent; }
  /// A sentence for each limit that is broken. `uncoveredShare` is of the input's voxels, which neither side
  /// has.
  std::vector<std::string> failures(const Comparison& comparison, double uncoveredShare = 0) const;
};

}  // namespace voxelscope
