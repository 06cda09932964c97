#pragma once

#include "core/bev/report/report.hpp"
#include "core/report/page.hpp"

namespace voxelscope {

/// The command line that does sides A and B again.
std::string commandFor(const BevReport& report);

/// Every figure in the report, with what it was measured on.
Page pageOf(const BevReport& report);

}  // namespace voxelscope
