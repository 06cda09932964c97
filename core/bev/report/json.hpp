#pragma once

#include "core/bev/report/report.hpp"

namespace voxelscope {

std::string bevJson(const BevReport& report);

}  // namespace voxelscope
