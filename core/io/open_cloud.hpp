#pragma once

#include "core/io/cloud_format.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// Opens files and `sample:` names and merges them into one cloud. The import may instead ask for one of
/// their frames, or for a map of them all. Throws Error naming the input and the cause.
CloudPtr openCloud(const std::vector<std::string>& inputs, const ReadOptions& options = {});

}  // namespace voxelscope
