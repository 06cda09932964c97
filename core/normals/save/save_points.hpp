#pragma once

#include "core/base/task.hpp"
#include "core/cloud/input.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

struct PointTable;

inline constexpr std::uint32_t kNoVoxel = ~0U;

/// For each of the cloud's points, the index of its voxel in a result of that cloud, or kNoVoxel.
std::vector<std::uint32_t> voxelsOfPoints(const Cloud& cloud, const NormalsResult& result,
                                          const Task& task = {});

/// ".ply, .pcd" and so on, for a sentence.
std::string pointExtensionsText();

/// Call this before long work. Throws UsageError for another extension, and Error if the file cannot be
/// written.
void checkPointsPath(const std::string& path);

/// Reads the input's files again, for what a cloud does not keep. Throws Error if one has changed or gone.
PointTable readTableOf(const Input& input, const Task& task = {});

/// Saves every point of the input, with its voxel's normal, and returns a sentence for each thing that the
/// format could not keep. On failure an existing file stays as it was.
std::vector<std::string> savePoints(const Input& input, PointTable table, const NormalsResult& result,
                                    const std::string& path, const Task& task = {});

}  // namespace voxelscope
