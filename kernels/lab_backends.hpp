#pragma once

#include "core/lab/report.hpp"

namespace voxelscope {

/// Call this first in main(). In a worker it runs a kernel for its parent, and exits.
void enableLabWorkers(int argc, const char* const* argv);

std::vector<std::string> labBackendNames();
/// Why that backend cannot run here. Empty if it can.
std::string whyLabLacks(std::string_view backend);

struct LabPlan {
  /// With none, every backend that is available.
  std::optional<std::string> backend = {};
  /// On a GPU, once it has passed.
  bool timed = true;
};

/// Checks the report's kernel, and calls `onAnswer` after each backend. Throws Error if no backend can run.
void answerLab(
    LabReport& report, const LabPlan& plan, const Task& task = {},
    const std::function<void()>& onAnswer = [] {});

}  // namespace voxelscope
