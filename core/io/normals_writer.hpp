#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// For use before long work. Throws UsageError unless `path` ends in .pcd, .ply or .csv, and Error if it
/// cannot be written.
void checkNormalsPath(const std::string& path);

/// Saves every voxel, in the input's own coordinates. On failure an existing file stays as it was.
void saveNormals(const NormalsResult& result, const std::string& path, const Task& task = {});

}  // namespace voxelscope
