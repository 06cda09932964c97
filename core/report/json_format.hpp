#pragma once

#include <string>

namespace voxelscope {

/// Keys are only ever added under one version.
inline constexpr int kReportFormat = 1;

std::string errorJson(const std::string& message);

}  // namespace voxelscope
