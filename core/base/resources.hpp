#pragma once

#include <filesystem>

namespace voxelscope {

/// Where this program and the other one lie.
std::filesystem::path programFolder();

/// Where the lessons and recordings that come with the programs lie: share/voxelscope, beside the programs'
/// folder.
std::filesystem::path resourceFolder();

/// Where the user's own lessons, exercises and drafts lie: voxelscope under $XDG_DATA_HOME or ~/.local/share.
std::filesystem::path userDataFolder();

}  // namespace voxelscope
