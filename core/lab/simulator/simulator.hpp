#pragma once

#include "core/lab/check.hpp"

namespace voxelscope {

/// Why kernels cannot be simulated on this machine. Empty if they can.
std::string whyNoSimulator();

/// Compiles under `folder`. The kernels run in this process and may end it, so only a worker may call this.
CompileKernel simulatorCompiler(const ExercisePtr& exercise, const std::string& folder,
                                CheckProgress& progress);

}  // namespace voxelscope
