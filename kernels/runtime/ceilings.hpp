#pragma once

#include "core/timing/bandwidth.hpp"

namespace voxelscope::gpu {

/// Medians of large copies, by CUDA events.
GpuCeilings measureCeilings();

/// Measured once. 0 while the card has too little free memory for that.
GpuCeilings knownCeilings();

}  // namespace voxelscope::gpu
