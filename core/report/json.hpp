#pragma once

#include "core/report/report.hpp"

namespace voxelscope {

/// Keys are only ever added under one version.
inline constexpr int kReportFormat = 1;

std::string infoJson(const Machine& machine, const Input& input);
std::string normalsJson(const NormalsReport& report);
std::string errorJson(const std::string& message);

}  // namespace voxelscope
