#pragma once

#include <cstddef>
#include <memory>

// Every buffer on the device comes from here, so that a limit holds for the whole process.
namespace voxelscope::gpu {

struct FreeOnDevice {
  std::size_t bytes = 0;
  void operator()(void* memory) const noexcept;
};

using DeviceMemory = std::unique_ptr<void, FreeOnDevice>;

/// Throws OutOfMemory.
DeviceMemory allocateOnDevice(std::size_t bytes);

/// What the card and the limit both still allow.
std::size_t freeDeviceBytes();

/// 0 sets none. Returns the limit before.
std::size_t limitDeviceBytes(std::size_t bytes);

/// The most held at once since the last call with `restart`.
std::size_t peakDeviceBytes(bool restart);

}  // namespace voxelscope::gpu
