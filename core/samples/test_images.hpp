#pragma once

#include "core/io/image.hpp"

namespace voxelscope {

/// A PNG or JPEG file; "sample:chart?size=1080p", a test chart of vga, 720p, 1080p, 4k, 8k or WIDTHxHEIGHT;
/// or "sample:colours", with each of the 16,777,216 once. Throws Error naming the input and the cause.
Image openImage(const std::string& name);

}  // namespace voxelscope
