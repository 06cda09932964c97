#pragma once

#include <string>
#include <vector>

namespace voxelscope {

enum class CloudFormat { Pcd, Ply, Las, E57, Npy, NuScenes, Kitti, Text, Xyzn, XyzRgb, Pts };

/// Its header names its columns and their types.
inline bool describesItself(CloudFormat format) {
  return format <= CloudFormat::E57;
}

/// By what the file says of itself, or else by its name. Throws Error with the cause if it is no cloud.
CloudFormat formatOf(const std::string& path, std::string_view bytes);

/// The endings that select a reader, in lower case: ".pcd", ".ply" and so on.
std::vector<std::string> cloudExtensions();

/// By its name. Calibrations and maps end in .txt and .npy too, so for those by its start.
bool isCloudFile(const std::string& path);

}  // namespace voxelscope
