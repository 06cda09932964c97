#pragma once

#include "core/lab/report.hpp"

// A kernel runs in a second copy of this program, under limits on time and memory. The two talk through
// studies in a temporary folder.
namespace voxelscope {

enum class LabWork { Simulate, CheckOnGpu, TimeOnGpu };

/// Adds a check or the timed sides to the report. Cancelling kills the worker. Throws Error if it fails for a
/// reason other than the kernel.
void askLabWorker(LabWork work, LabReport& report, const Task& task = {});

/// What a worker needs of CUDA.
struct LabGpu {
  /// Starts the GPU, which is not counted against the time limit.
  std::function<CompileKernel(const ExercisePtr& exercise)> compiler;
  /// Adds each side to the report, and calls `onSide` before it is timed and after.
  std::function<void(LabReport& report, const std::function<void()>& onSide)> time;
};

/// In a worker it does the work, and exits. Otherwise it returns.
void serveLabWork(int argc, const char* const* argv, const LabGpu& gpu);

}  // namespace voxelscope
