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
  int exitCode = 0;
  /// It was killed at one of its limits.
  bool stopped = false;
};

struct ProgramLimits {
  /// It is killed, and has failed, once it has used no processor time for so long, or run for so long.
  std::chrono::steady_clock::duration longestIdle = std::chrono::hours(24);
  std::chrono::steady_clock::duration longest = std::chrono::steady_clock::duration::max();
  std::size_t mostOutput = 1U << 16U;
  /// Killing it also kills what it has started.
  bool withItsChildren = false;
};

/// Runs a program and collects what it prints. Returns nothing if there is no such program. Cancelling kills
/// it.
std::optional<ProgramEnd> runToEnd(std::vector<std::string> command, const Task& task,
                                   const ProgramLimits& limits = {});

}  // namespace voxelscope
