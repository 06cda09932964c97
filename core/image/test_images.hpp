#pragma once

#include "core/io/image.hpp"

#include <array>

namespace voxelscope {

/// A PNG or JPEG file; "sample:chart?size=1080p", a test chart of vga, 720p, 1080p, 4k, 8k or WIDTHxHEIGHT;
/// or "sample:colours", with each of the 16,777,216 once. Throws Error naming the input and the cause.
Image openImage(const std::string& name);

/// Whether it is openImage's to open, by the name alone.
bool isImageName(const std::string& name);

struct BuiltInImage {
  const char* name;
  const char* title;
};

inline constexpr std::array kBuiltInImages{BuiltInImage{"sample:chart?size=vga", "Chart, VGA"},
                                           BuiltInImage{"sample:chart?size=720p", "Chart, 720p"},
                                           BuiltInImage{"sample:chart?size=1080p", "Chart, 1080p"},
                                           BuiltInImage{"sample:chart?size=4k", "Chart, 4K"},
                                           BuiltInImage{"sample:chart?size=8k", "Chart, 8K"},
                                           BuiltInImage{"sample:colours", "Every colour once"}};

}  // namespace voxelscope
