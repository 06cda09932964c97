#pragma once

#include "core/base/task.hpp"
#include "core/cloud/cloud.hpp"

namespace voxelscope {

/// The cloud's points, with the normals of a text file that has a row for each. Throws Error naming the file.
CloudPtr withNormalsFrom(const std::string& path, const Cloud& cloud, const Task& task);

}  // namespace voxelscope
