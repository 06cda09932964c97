#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

/// Roughly how many neighbours all voxels have together, from a sample of the cells.
double expectedPairs(const Cloud& cloud, const NormalsSettings& settings);

/// Whether so many points are done within minutes wherever they lie.
bool isSurelyTimely(const NormalsBackend& backend, int threads, std::size_t points,
                    const NormalsSettings& settings);

/// Throws Declined for a radius that would keep the backend busy for hours. It takes one pass over the points
/// at most.
void requireTimely(const NormalsBackend& backend, int threads, const Cloud& cloud,
                   const NormalsSettings& settings);

}  // namespace voxelscope
