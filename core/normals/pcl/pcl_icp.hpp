#pragma once

#include "core/geometry/pose.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

struct PclRegistration {
  Pose transform;
  bool converged = false;
  int iterations = 0;
  double reach = 0;
  /// Of building its tree and aligning. Copying the voxels into PCL's types is left out.
  double ms = 0;
};

/// PCL's IterativeClosestPointWithNormals, on the voxels with a stable normal. It uses one thread, and cannot
/// be cancelled.
PclRegistration registerWithPcl(const NormalsResult& source, const NormalsResult& target, const Pose& start,
                                double reach);

}  // namespace voxelscope
