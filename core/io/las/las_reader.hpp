#pragma once

#include "core/io/las/las_header.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// Does what readLas() does once it has the header, which must be of an uncompressed file.
RawCloud readLasPoints(const LasHeader& header, const ReadOptions& options);

}  // namespace voxelscope
