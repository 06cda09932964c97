#pragma once

#include "core/lab/report.hpp"

namespace voxelscope {

/// A study holds the exercise, the kernel and what became of it. Loading one runs nothing.
/// On failure an existing file stays as it was.
void saveLabStudy(const LabReport& report, const std::string& path, const Task& task = {});

/// Throws Error naming the file and the cause.
LabReport loadLabStudy(const std::string& path, const Task& task = {});

}  // namespace voxelscope
