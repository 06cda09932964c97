#pragma once

#include "core/lab/check.hpp"

namespace voxelscope {

/// One file that plain nvcc builds: the job's kernel, the reference, and a main() that allocates, copies,
/// launches and compares at each of the exercise's sizes. The lab can still check it.
std::string exportedProgram(const LabJob& job);

}  // namespace voxelscope
