#pragma once

#include <string_view>

namespace voxelscope {

/// As a study and --workspace name them.
inline constexpr std::string_view kNormalsWorkspace = "normals";
inline constexpr std::string_view kBevWorkspace = "bev";
inline constexpr std::string_view kSparseWorkspace = "sparse";
inline constexpr std::string_view kImageWorkspace = "image";
inline constexpr std::string_view kLabWorkspace = "lab";

}  // namespace voxelscope
