#pragma once

#include <string>
#include <vector>

namespace voxelscope {

/// Every file in a folder that has a cloud's extension, in no order. Throws Error, naming the folder, if
/// there are none.
std::vector<std::string> cloudFilesIn(const std::string& folder);

/// The point clouds in a folder, ordered by name with runs of digits read as numbers. Throws Error, naming
/// the folder, if there are none.
std::vector<std::string> listSequence(const std::string& folder);

}  // namespace voxelscope
