#pragma once

#include "core/display/still.hpp"

namespace voxelscope::cli {

/// A row of figures with their legends, which needs no other file.
std::string stillsHtml(const std::vector<Still>& stills);

}  // namespace voxelscope::cli
