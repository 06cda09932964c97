#pragma once

#include "core/bev/report/report.hpp"

#include <nlohmann/json_fwd.hpp>

namespace voxelscope {

std::string bevJson(const BevReport& report);

nlohmann::ordered_json bevParametersJson(const BevSettings& settings);

nlohmann::ordered_json alignmentsJson(const std::vector<Alignment>& alignments);

}  // namespace voxelscope
