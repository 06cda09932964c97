#pragma once

#include "core/bev/report/report.hpp"

namespace voxelscope {

struct BevEvaluation {
  int threads = 1;
  Repetition repetition = {};
  /// Of side A, after the timings.
  std::size_t soakFrames = 0;
  /// Of the same input. Its features, and the time that they took, are used again where they still apply.
  BevReportPtr earlier = {};
  /// Called whenever the report has gained something. The maps come first, and then the timings.
  std::function<void()> onAnswer = [] {};
};

/// Fills in a blank report. A side that fails gets a refusal; a frame that cannot be prepared throws Error.
void answer(BevReport& report, const std::vector<BevBackend>& backends, const BevEvaluation& how,
            const Task& task = {});

}  // namespace voxelscope
