#pragma once

#include "core/io/readers.hpp"

namespace voxelscope {

/// Opens files and `sample:` names and merges them into one cloud. Throws Error naming the input and the
/// cause.
CloudPtr openCloud(const std::vector<std::string>& inputs, const ReadOptions& options = {});

/// The endings that select a reader, in lower case: ".pcd", ".ply" and so on.
std::vector<std::string> cloudExtensions();

}  // namespace voxelscope
