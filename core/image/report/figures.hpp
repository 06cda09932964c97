#pragma once

#include "core/image/pixel_owner.hpp"
#include "core/image/report/report.hpp"
#include "core/lessons/figures.hpp"

namespace voxelscope {

/// `owner` may be null.
Figures figuresOf(const ImageReport& report, const PixelOwner* owner);

}  // namespace voxelscope
