#pragma once

#include <string_view>

namespace voxelscope {

/// Starts the name of a built-in sample, which stands wherever a file's can.
inline constexpr std::string_view kSamplePrefix = "sample:";

inline bool isSampleName(std::string_view input) {
  return input.starts_with(kSamplePrefix);
}

}  // namespace voxelscope
