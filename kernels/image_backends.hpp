#pragma once

#include "core/image/backend.hpp"
#include "core/timing/bandwidth.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope {

/// The GPU backends, available or not, and then the others.
const std::vector<ImageBackend>& imageBackends();

/// Measured on the first call, which needs a usable GPU.
const GpuCeilings& gpuCeilings();

}  // namespace voxelscope
