#pragma once

#include "core/normals/points.hpp"

namespace voxelscope {

/// Plain arrays in the GPU's memory, as PyTorch and CuPy want them.
struct NormalArrays {
  /// One for each voxel.
  Vec3f* centroids;
  Vec3f* normals;
  float* curvature;
  Status* status;
  /// One for each point: its voxel's normal, or NaN.
  Vec3f* pointNormals;
};

/// Queues the work on the points' stream, and does not wait. `voxels` are those of these points.
void unpackNormals(const DeviceNormals& voxels, const DevicePoints& points, double voxelSize,
                   const NormalArrays& arrays);

}  // namespace voxelscope
