#pragma once

#include "core/io/readers.hpp"

// LAZ, which the `pdal` program decompresses for us. `bytes` are those of the file at `path`.
namespace voxelscope {

RawCloud readLaz(const std::string& path, std::string_view bytes, const ReadOptions& options = {});

/// Checks what can be checked without PDAL, and returns how many points the file promises. Throws Error.
std::size_t checkLaz(std::string_view bytes);

/// The names must be plain ones, ending in .las and .laz. Throws Error with the cause.
void compressLas(const std::string& from, const std::string& to, const Task& task);

}  // namespace voxelscope
