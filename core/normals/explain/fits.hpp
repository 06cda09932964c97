#pragma once

#include "core/normals/explain/fit_rule.hpp"

namespace voxelscope::explaining {

struct FitFindings {
  Explanations causes;
  /// The rule that the rows follow, or ours if none was found.
  FitRule rule;
  bool explained = false;
  /// How closely they follow it. It is 0 if that differs from row to row.
  double degrees = 0;
  /// Of the rows that were tried, the share that the best rule gives.
  double share = 0;
};

/// Ours, as far as a FitRule can state it.
FitRule ruleOf(const NormalsSettings& settings);

/// Says by which rule the rows' normals follow from these centroids, whatever their signs. `zero` is the
/// origin of the suspect's own coordinates.
FitFindings explainFits(const Reference& reference, const Rows& rows, const Places& centroids, Vec3d zero);

}  // namespace voxelscope::explaining
