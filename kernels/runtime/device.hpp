#pragma once

#include "core/timing/machine.hpp"
#include "kernels/runtime/cuda_call.hpp"
#include "kernels/runtime/pinned_memory.hpp"

namespace voxelscope::gpu {

GpuInfo probeDevice();

int deviceAttribute(cudaDeviceAttr attribute);

/// Fails if this build has no code that the device can run.
cudaError_t loadProbeKernel();

}  // namespace voxelscope::gpu
