#pragma once

#include <string>
#include <string_view>

namespace voxelscope {

/// A PNG's bytes as the source of an image in HTML.
std::string pngDataUri(std::string_view png);

}  // namespace voxelscope
