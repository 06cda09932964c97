#pragma once

#include "core/io/readers.hpp"
#include "core/io/text/text_layout.hpp"

namespace voxelscope {

/// Throws AmbiguousInput where the layout would be a guess.
RawCloud readTextTable(std::string_view bytes, TextKind kind, const ReadOptions& options = {});

/// Whether the text could be points, and is not a KITTI calibration or a rig.
bool textHoldsCloud(std::string_view bytes);

}  // namespace voxelscope
