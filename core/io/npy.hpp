#pragma once

#include "core/base/tensor.hpp"

#include <span>

namespace voxelscope {

/// Reads NumPy's format, in either byte order and either order of axes. float16, float64 and integers become
/// float32, with a warning if that rounds any. Throws Error naming the file and the cause.
Tensor readNpy(const std::string& path, std::vector<std::string>& warnings);

/// The same from memory. `name` is for messages.
Tensor parseNpy(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);
std::string npyBytes(const Tensor& tensor);
std::string npyBytes(std::string_view type, const std::vector<std::size_t>& shape,
                     std::span<const std::byte> values);

/// Reads the shape from the header alone. It is empty if the header cannot be read.
std::vector<std::size_t> peekNpyShape(const std::string& path);

/// On failure an existing file stays as it was.
void saveNpy(const Tensor& tensor, const std::string& path);
/// `type` is NumPy's name for it, such as "<i4".
void saveNpy(std::string_view type, const std::vector<std::size_t>& shape, std::span<const std::byte> values,
             const std::string& path);

class AtomicFile;
/// Leaves the commit to the caller, for files that belong together.
void writeNpy(const Tensor& tensor, AtomicFile& file);

/// Call this before long work. Throws UsageError unless `path` ends in .npy, and Error if it cannot be
/// written.
void checkNpyPath(const std::string& path);

}  // namespace voxelscope
