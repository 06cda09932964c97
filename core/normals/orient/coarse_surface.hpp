#pragma once

#include "core/base/buffer.hpp"
#include "core/base/task.hpp"
#include "core/normals/voxel.hpp"

#include <span>

namespace voxelscope {

/// Voxels of this size, each with the normal of those within `radiusInVoxels`. The normals face (0, 0, 0).
Buffer<Voxel> coarseSurface(std::span<const Vec3f> points, double voxel, double radiusInVoxels,
                            const Task& task);

}  // namespace voxelscope
