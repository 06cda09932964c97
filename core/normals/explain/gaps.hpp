#pragma once

#include "core/normals/explain/fits.hpp"

// Rows and normals that are there and should not be, or should be and are not.
namespace voxelscope::explaining {

/// Takes out the rows that hold nothing: zeros, or values that are not finite. `zero` is the origin of their
/// own coordinates.
std::optional<Explanation> dropBlankRows(const std::string& suspect, Rows& rows, Vec3d zero);

/// For centroids that have no row.
std::optional<Explanation> explainAbsentRows(const Reference& reference, const Points& absent,
                                             const Places& centroids, const FitRule& rule);

/// For rows with a normal and too few neighbours, rows with enough neighbours and no normal, and a wrong
/// tail.
Explanations explainGaps(const Reference& reference, const Rows& rows, const Places& centroids,
                         const FitFindings& fits);

}  // namespace voxelscope::explaining
