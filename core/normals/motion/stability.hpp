#pragma once

#include "core/base/task.hpp"
#include "core/geometry/pose.hpp"
#include "core/normals/result.hpp"
#include "core/timing/statistics.hpp"

// How well two frames agree on the normals of one surface. A voxel is on the same surface as the other
// frame's nearest centroid, if that is within one voxel size. `toOther` leads from its frame to the other.
namespace voxelscope {

/// For each voxel of `now`, the other frame's normal there, turned into this frame. It is NaN where there is
/// none.
std::vector<Vec3f> normalsSeenFrom(const NormalsResult& other, const NormalsResult& now, const Pose& toOther,
                                   const Task& task = {});

/// Of the sign-free angles, in degrees.
Statistics stabilityOf(const NormalsResult& now, const NormalsResult& other, const Pose& toOther);

}  // namespace voxelscope
