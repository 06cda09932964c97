#pragma once

#include "core/io/readers.hpp"

// The formats that the `pdal` program converts for us. `bytes` are those of the file at `path`.
namespace voxelscope {

RawCloud readLaz(const std::string& path, std::string_view bytes, const ReadOptions& options = {});
RawCloud readE57(const std::string& path, std::string_view bytes, const ReadOptions& options = {});

/// The points that the file promises, once what can be checked without PDAL has been. These throw Error.
std::size_t checkLaz(std::string_view bytes);
std::size_t checkE57(std::string_view bytes);

}  // namespace voxelscope
