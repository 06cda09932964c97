#pragma once

#include "core/base/python.hpp"

namespace voxelscope {

using Open3dPython = Python;

/// Looks for it on the first call.
const Open3dPython& open3dPython();

}  // namespace voxelscope
