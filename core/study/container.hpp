#pragma once

#include "core/base/task.hpp"

#include <string>
#include <string_view>
#include <vector>

// A study file's outer form: a signature, the format version, an index, the arrays that the index refers to,
// and a checksum of it all.
namespace voxelscope {

void writeContainer(const std::string& path, std::string_view index,
                    const std::vector<std::string_view>& arrays, const Task& task);

struct Container {
  std::string_view index;
  /// The arrays lie end to end.
  std::string_view arrays;
};

/// Finds the index without checking the file, and so is quick. It is empty if the bytes are no study.
std::string_view peekIndex(std::string_view bytes);

/// Throws Error for a file that is no study, is from a later version, or is damaged.
Container readContainer(std::string_view bytes, const Task& task);

}  // namespace voxelscope
