#pragma once

#include <string>
#include <vector>

namespace voxelscope {

/// The point clouds in a folder, ordered by name with runs of digits read as numbers. Throws Error, naming
/// the folder, if there are none.
std::vector<std::string> listSequence(const std::string& folder);

}  // namespace voxelscope
