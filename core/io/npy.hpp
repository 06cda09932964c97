#pragma once

#include "core/base/tensor.hpp"

namespace voxelscope {

/// NumPy's format, in either byte order and either order of axes. float16, float64 and integers become
/// float32, with a warning if that rounds any. Throws Error naming the file and the cause.
Tensor readNpy(const std::string& path, std::vector<std::string>& warnings);

/// On failure an existing file stays as it was.
void saveNpy(const Tensor& tensor, const std::string& path);

/// For use before long work. Throws UsageError unless `path` ends in .npy, and Error if it cannot be written.
void checkNpyPath(const std::string& path);

}  // namespace voxelscope
