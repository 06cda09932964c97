#pragma once

#include "core/io/text/text_layout.hpp"
#include "core/io/text/text_sample.hpp"

namespace voxelscope {

struct MarksFound {
  Marks marks = Marks::Either;
  bool hasCommas = false;
  /// Every comma could group thousands as well.
  bool doubtful = false;
  /// And there is a number that would then be in the same range, as in "1,234" beside "987". Empty if not.
  std::string besideBareNumber = {};
};

/// From the first rows of data and, where those leave the meaning of a comma open, from the rest of the text.
MarksFound marksInTable(std::string_view text, std::span<const SampleRow> firstRows,
                        const TextLayout& layout);

}  // namespace voxelscope
