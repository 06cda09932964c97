#pragma once

#include "core/normals/compare/comparison.hpp"

// The steps of compareNormals.
namespace voxelscope {

/// Sets the matching, each voxel's match, and those that only B has.
void matchVoxels(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task);

/// Follows matchVoxels. Marks ties, and voxels whose neighbours differ though their counts may not.
void findTies(const NormalsResult& a, const NormalsResult& b, Comparison& comparison, const Task& task);

}  // namespace voxelscope
