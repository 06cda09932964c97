#pragma once

#include "core/lab/report.hpp"

namespace voxelscope::gpu {

/// Times the job's kernel, the exercise's own two and a plain copy, at the exercise's timed size. A kernel
/// that disagrees there with the textbook's gets a refusal. Only a worker may call this.
void timeLabSides(LabReport& report, const std::function<void()>& onSide);

}  // namespace voxelscope::gpu
