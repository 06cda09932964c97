#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// Throws UsageError unless `path` ends in .pcd, .ply or .csv.
void requireNormalsFormat(const std::string& path);

/// Saves every voxel, in the input's own coordinates. On failure an existing file stays as it was.
void saveNormals(const NormalsResult& result, const std::string& path, const Task& task = {});

}  // namespace voxelscope
