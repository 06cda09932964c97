#pragma once

#include "core/normals/orient/orienter.hpp"
#include "core/normals/orient/plan.hpp"
#include "core/normals/result.hpp"

// The evidence for each voxel's sign, before its neighbours are asked.

namespace voxelscope {

/// The distance between neighbouring voxels on a surface.
inline double voxelSpacing(const NormalsResult& result, const OrientationPlan& plan) {
  return std::max(result.settings.voxel, 1.1 * plan.spacing);
}

/// Towards the sensors that saw each voxel. It leaves those that none saw as they are.
void addSensorLeanings(Leanings& leanings, const NormalsResult& result, const Cloud& cloud,
                       const OrientationPlan& plan, const Task& task);

}  // namespace voxelscope
