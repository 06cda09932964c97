#pragma once

#include <memory_resource>

// Host memory that the GPU can address too, through the same pointer.
namespace voxelscope::gpu {

/// Throws OutOfMemory.
std::pmr::memory_resource* pinnedMemory();
/// For input. It gives ordinary memory when no more can be pinned, so that a file still opens, and keeps a
/// few small blocks, since pinning a sweep takes ten times as long as computing it.
std::pmr::memory_resource* pinnedIfPossible();
void releaseKeptBlocks();
enum class Residence { Ordinary, Pinned, Device, Managed };

Residence residenceOf(const void* memory);
/// Whether all of so many bytes are.
bool isPinned(const void* memory, std::size_t bytes);

}  // namespace voxelscope::gpu
