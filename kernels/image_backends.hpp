#pragma once

#include "core/image/backend.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope {

/// The GPU backends, available or not, and then the others.
const ImageBackends& imageBackends();

}  // namespace voxelscope
