#pragma once

#include "core/base/task.hpp"

#include <optional>
#include <vector>

namespace voxelscope {

struct ProgramEnd {
  bool succeeded;
  /// The start of its standard output and error.
  std::string output;
};

/// Runs a program from the PATH with no shell. Nothing if there is none. Cancelling kills it.
std::optional<ProgramEnd> runToEnd(std::vector<std::string> command, const Task& task);

}  // namespace voxelscope
