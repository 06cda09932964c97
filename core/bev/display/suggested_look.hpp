#pragma once

#include "core/bev/report/report.hpp"
#include "core/display/map_choices.hpp"

namespace voxelscope {

/// The look that says most about this side's map.
MapLook suggestedLook(const BevReport& report, std::size_t side);

}  // namespace voxelscope
