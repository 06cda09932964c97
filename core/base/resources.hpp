#pragma once

#include <filesystem>

namespace voxelscope {

/// Where this program and the other one lie.
std::filesystem::path programFolder();

/// Where the lessons and recordings that come with the programs lie: share/voxelscope, beside the programs'
/// folder.
std::filesystem::path resourceFolder();

}  // namespace voxelscope
