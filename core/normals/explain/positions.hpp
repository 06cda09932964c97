#pragma once

#include "core/normals/explain/rows.hpp"

namespace voxelscope::explaining {

struct PositionFindings {
  /// The origin of the rows' own coordinates.
  Vec3d zero;
  Explanations causes = {};
  /// Centroids of the rows' own grid that have no row.
  Points absent = {};
  /// Otherwise nothing more can be said of the rows.
  bool ofThisInput = true;
};

/// Says why the rows are not at our centroids, and moves them into the input's unit and frame.
PositionFindings explainPositions(const Reference& reference, Points& rows);

}  // namespace voxelscope::explaining
