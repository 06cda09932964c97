#pragma once

#include <CLI/App.hpp>

// Made from the options' own declarations, so that they cannot go stale.
namespace voxelscope::cli {

std::string manPage(const CLI::App& program);
std::string bashCompletion(const CLI::App& program);

}  // namespace voxelscope::cli
