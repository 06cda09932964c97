#pragma once

#include <array>
#include <string_view>

namespace voxelscope {

/// How text spells the codes 0, 1 and 2 of a column called "status".
inline constexpr auto kStatusWords = std::to_array<std::string_view>({"ok", "unstable", "none"});

}  // namespace voxelscope
