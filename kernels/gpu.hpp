#pragma once

#include "core/bev/backend.hpp"
#include "core/normals/backend.hpp"
#include "core/timing/machine.hpp"

// All that the programs know of CUDA. It works the same, with the reason given, where there is none.
namespace voxelscope {

/// Looks for a GPU on the first call, which takes a few tenths of a second if there is one.
const GpuInfo& gpuInfo();

/// Makes this process, and any that it starts, see one card alone. They are numbered from 0 as nvidia-smi
/// lists them, or among those that CUDA_VISIBLE_DEVICES names. Call it before anything else uses CUDA. Throws
/// Error if that card cannot be used.
void chooseGpu(int number);

/// Pinned host memory if a GPU is usable, and ordinary memory if not.
std::pmr::memory_resource* fastestHostMemory();

/// Frees the buffers that computeNormals() and fastestHostMemory() keep for the next frame. Call it just
/// before cudaDeviceReset, once all estimators, clouds and results are gone.
void releaseKeptBuffers();

/// Holds all of this process's buffers on the GPU to so many bytes, or with 0 to none. Returns the limit
/// before. The cuda backend then computes normals in tiles where it must, and other work that does not fit is
/// refused.
std::size_t limitGpuMemory(std::size_t bytes);

/// The most that those buffers have held at once since the last call with `restart`.
std::size_t peakGpuMemory(bool restart = false);

/// A copy in the GPU's memory, which lasts as long as the pointer. Throws Error if there is no GPU.
std::shared_ptr<const void> copyToGpu(std::span<const std::byte> bytes);

/// The GPU backends, available or not, and then the others.
const NormalsBackends& normalsBackends();
const BevBackends& bevBackends();

}  // namespace voxelscope
