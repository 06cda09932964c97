#pragma once

#include <memory_resource>

// Host memory that the GPU can address too, through the same pointer.
namespace voxelscope::gpu {

/// Throws OutOfMemory.
std::pmr::memory_resource* pinnedMemory();
/// Gives ordinary memory when no more can be pinned, so that a file still opens.
std::pmr::memory_resource* pinnedIfPossible();
bool isPinned(const void* memory);

}  // namespace voxelscope::gpu
