#pragma once

#include "core/normals/report/info.hpp"
#include "core/normals/sweep/scaling.hpp"
#include "core/normals/sweep/sweep.hpp"

namespace voxelscope {

std::string infoJson(const Machine& machine, const InputInfo& info);
std::string normalsJson(const NormalsReport& report, const std::vector<std::string>& savingWarnings = {});
std::string sweepJson(const Input& input, const Sweep& sweep);
std::string scalingJson(const Input& input, const Scaling& scaling);
}  // namespace voxelscope
