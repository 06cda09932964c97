#pragma once

#include <string>

namespace voxelscope {

/// Throws Error, naming `purpose`, if `bytes` is more than this machine has. Linux would otherwise grant the
/// request and kill the process later.
void requireMemory(double bytes, const std::string& purpose);

/// This machine's memory in bytes, or its container's limit. It is infinite if the system does not say.
double physicalMemory();

/// The memory that this process holds, as the system counts it.
std::size_t residentBytes();

/// Asks the system to back a large, untouched allocation with huge pages, which fill several times faster.
void preferHugePages(void* data, std::size_t bytes);

/// The most that this process has held since the last call with `restart`.
std::size_t peakResidentBytes(bool restart = false);

}  // namespace voxelscope
