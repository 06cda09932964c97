#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

struct SparseEvaluation {
  int threads = 1;
  Repetition repetition = {};
  /// Called whenever the report has gained something. The outputs come first, and then the timings.
  std::function<void()> onAnswer = [] {};
};

/// Fills in a blank report; voxels that it already has are kept. A side that fails gets its refusal. Throws
/// Error, once the report has recorded it, if the input or the net is wrong.
void answer(SparseReport& report, const std::vector<SparseBackend>& backends, const SparseEvaluation& how,
            const Task& task = {});

/// Adds the other available backends, to be timed. A dense one that would take minutes gets a refusal
/// instead.
void addEveryBackend(SparseReport& report, const std::vector<SparseBackend>& backends);

}  // namespace voxelscope
