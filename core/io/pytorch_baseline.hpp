#pragma once

#include "core/base/task.hpp"
#include "core/base/temporary_folder.hpp"

#include <functional>
#include <vector>

namespace voxelscope {

/// What resources/baselines/pytorch.py measured on the GPU.
struct PytorchTimes {
  std::string version;
  /// Each measure's runs, in milliseconds.
  std::vector<std::pair<std::string, std::vector<double>>> ms;
  /// For each answer, the norm of its difference from ours over the norm of ours.
  std::vector<double> differences;
};

/// `save` writes the step's arrays. Throws Declined if there is no PyTorch, and Error if the step fails.
PytorchTimes timeInPytorch(const std::string& step, const std::function<void(const TemporaryFolder&)>& save,
                           const Task& task = {});

}  // namespace voxelscope
