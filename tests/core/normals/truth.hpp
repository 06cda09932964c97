#pragma once

#include "tests/support/clouds.hpp"

// Brute force that shares no code with any backend.
namespace voxelscope::test {

/// Checks cells, their order, point counts and centroids.
void expectTrueVoxels(const Points& points, const NormalsResult& result, double tolerance);

/// Checks neighbour counts, statuses, normals, curvature and orientation, given the result's own centroids.
void expectTrueNormals(const NormalsResult& result, double degrees);

}  // namespace voxelscope::test
