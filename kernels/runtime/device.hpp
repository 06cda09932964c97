#pragma once

#include "core/bench/machine.hpp"
#include "kernels/runtime/cuda_call.hpp"

#include <memory_resource>

namespace voxelscope::gpu {

GpuInfo probeDevice();

int deviceAttribute(cudaDeviceAttr attribute);

std::pmr::memory_resource* pinnedMemory();
/// Gives ordinary memory when no more can be pinned, so that a file still opens.
std::pmr::memory_resource* pinnedIfPossible();
bool isPinned(const void* memory);

/// Fails if this build has no code that the device can run.
cudaError_t loadProbeKernel();

}  // namespace voxelscope::gpu
