#pragma once

#include "core/io/readers.hpp"

namespace voxelscope {

/// Gives a sweep the fields `label` and `instance` from SemanticKITTI's file for it, if there is one: a
/// .label of the same name, beside it or in ../labels. A file that does not fit gets a warning.
void addLabelsBeside(const std::string& sweep, RawCloud& cloud, const ReadOptions& options);

}  // namespace voxelscope
