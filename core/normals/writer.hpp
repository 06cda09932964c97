#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// For use before long work. Throws UsageError unless `path` ends in .pcd, .ply or .csv, and Error if it
/// cannot be written.
void checkNormalsPath(const std::string& path);

/// Whether float32 would move this cloud's saved positions by too much for that voxel size.
bool savesAsFloat64(const Cloud& cloud, double voxel);

/// For use once the cloud is open. Throws Error if this format cannot hold its coordinates for its usual
/// readers. Returns a sentence if only some of those can read them, and otherwise nothing.
std::string checkNormalsFormat(const std::string& path, const Cloud& cloud, double voxel);

/// Saves every voxel, in the input file's own coordinates. It refuses what checkNormalsFormat() does. On
/// failure an existing file stays as it was.
void saveNormals(const NormalsResult& result, const std::string& path, const Task& task = {});

}  // namespace voxelscope
