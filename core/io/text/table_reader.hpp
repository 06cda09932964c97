#pragma once

#include "core/io/cloud_format.hpp"
#include "core/io/readers.hpp"
#include "core/io/text/text_layout.hpp"

namespace voxelscope {

TextKind textKindOf(CloudFormat format);

/// Throws AmbiguousInput where the layout would be a guess.
RawCloud readTextTable(std::string_view bytes, TextKind kind, const ReadOptions& options = {});

}  // namespace voxelscope
