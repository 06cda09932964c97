#pragma once

#include "core/base/task.hpp"

#include <chrono>
#include <optional>
#include <vector>

namespace voxelscope {

struct ProgramEnd {
  bool succeeded;
  /// The start of its standard output and error.
  std::string output;
};

/// Runs a program and collects what it prints. Returns nothing if there is no such program. Cancelling kills
/// it, and so does using no processor time for `longestIdle`, after which it has failed.
std::optional<ProgramEnd> runToEnd(std::vector<std::string> command, const Task& task,
                                   std::chrono::milliseconds longestIdle = std::chrono::hours(24));

}  // namespace voxelscope
