#pragma once

#include "core/report/bev_report.hpp"

namespace voxelscope {

std::string bevJson(const BevReport& report);

}  // namespace voxelscope
