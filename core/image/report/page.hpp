#pragma once

#include "core/image/report/report.hpp"
#include "core/report/page.hpp"

namespace voxelscope {

/// The voxelscope-cli line that asks for the same.
std::string commandFor(const ImageReport& report);
Page pageOf(const ImageReport& report);

}  // namespace voxelscope
