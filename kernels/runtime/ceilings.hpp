#pragma once

#include "core/bench/bandwidth.hpp"

namespace voxelscope::gpu {

/// Medians of large copies, by CUDA events.
GpuCeilings measureCeilings();

}  // namespace voxelscope::gpu
