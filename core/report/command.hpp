#pragma once

#include "core/sweep/sweep.hpp"

// Command lines that do again what the window did. Every word is quoted for a POSIX shell where it needs it.
namespace voxelscope {

/// Sides A and B.
std::string commandFor(const NormalsReport& report);
std::string commandFor(const Sweep& sweep);

std::string shellWord(std::string_view word);

/// "--voxel" becomes "--b-voxel".
std::string flagForB(std::string_view flag);

}  // namespace voxelscope
