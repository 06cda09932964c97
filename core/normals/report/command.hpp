#pragma once

#include "core/normals/sweep/sweep.hpp"
#include "core/report/command_line.hpp"

// Command lines that do again what the window did.
namespace voxelscope {

/// Sides A and B.
std::string commandFor(const NormalsReport& report);
std::string commandFor(const Sweep& sweep);
struct RegistrationReport;
std::string commandFor(const RegistrationReport& report);

/// "--voxel" becomes "--b-voxel".
std::string flagForB(std::string_view flag);

}  // namespace voxelscope
