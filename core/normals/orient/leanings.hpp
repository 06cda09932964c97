#pragma once

#include "core/normals/orient/plan.hpp"
#include "core/normals/result.hpp"

// The evidence for each voxel's sign, before its neighbours are asked.

namespace voxelscope {

/// One for each voxel: positive if its normal should stay, and negative if it should flip. From 1 up, or from
/// -1 down, it is settled.
using Leanings = std::vector<float>;

/// The cosine between two normals, without what each has along the line between them. So the two faces of a
/// thin wall say nothing of each other.
inline float cosineAcross(const Voxel& a, const Voxel& b) {
  const Vec3f offset = b.centroid - a.centroid;
  const float squared = dot(offset, offset);
  return dot(a.normal, b.normal) -
         (squared > 0 ? dot(offset, a.normal) * dot(offset, b.normal) / squared : 0);
}

/// The distance between neighbouring voxels on a surface.
inline double voxelSpacing(const NormalsResult& result, const OrientationPlan& plan) {
  return std::max(result.settings.voxel, 1.1 * plan.spacing);
}

/// By what each voxel sees on either side of it: the open, or how much free space.
Leanings leaningsByShape(const NormalsResult& result, const OrientationPlan& plan, const Task& task);

/// Towards the sensors that saw each voxel. It leaves those that none saw as they are.
void addSensorLeanings(Leanings& leanings, const NormalsResult& result, const Cloud& cloud,
                       const OrientationPlan& plan, const Task& task);

}  // namespace voxelscope
