#pragma once

#include "core/base/python.hpp"

namespace voxelscope {

/// The Python that has Open3D. It is looked for on the first call.
const Python& open3dPython();

}  // namespace voxelscope
