#pragma once

#include "core/normals/orient/orienter.hpp"
#include "core/normals/orient/plan.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// Flips normals to follow the plan, which must be this cloud's. It changes nothing else of a voxel, and the
/// same voxels get the same signs with any number of threads, and with or without a GPU.
void orientNormals(NormalsResult& result, const Cloud& cloud, const OrientationPlan& plan,
                   const Task& task = {}, Orienter* gpu = nullptr);

}  // namespace voxelscope
