#pragma once

#include "core/geometry/vec3.hpp"
#include "core/normals/voxel.hpp"

#include <cstddef>

namespace voxelscope {

/// Points in host memory that the caller owns, such as a driver's buffer or a KITTI sweep.
struct StridedPoints {
  /// The first point's x, which its y and z follow.
  const float* xyz = nullptr;
  std::size_t count = 0;
  /// From one point to the next: 12 or more, and a multiple of 4.
  std::size_t strideBytes = sizeof(Vec3f);
  Vec3d viewpoint{};

  Vec3f operator[](std::size_t index) const {
    const float* point = xyz + index * (strideBytes / sizeof(float));
    return {point[0], point[1], point[2]};
  }
};

/// The same in the GPU's memory.
struct DevicePoints {
  const float* xyz = nullptr;
  std::size_t count = 0;
  std::size_t strideBytes = sizeof(Vec3f);
  /// A cudaStream_t; null is the default stream. The work is queued behind whatever is on it.
  void* stream = nullptr;
  Vec3d viewpoint{};
};

/// Voxels in the GPU's memory, in CellOrder. They are complete, and last until the estimator's next call.
struct DeviceNormals {
  const Voxel* voxels = nullptr;
  std::size_t count = 0;
};

}  // namespace voxelscope
