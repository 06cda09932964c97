#pragma once

#include "core/io/text/text_layout.hpp"
#include "core/io/text/text_sample.hpp"

namespace voxelscope {

struct MarksFound {
  Marks marks = Marks::Either;
  bool hasCommas = false;
  /// Every comma could group thousands as well.
  bool doubtful = false;
  /// Quotes two cells that would be in the same range if the mark grouped thousands, as in "1,234" beside
  /// "987". It is empty if there are none.
  std::string besideBareNumber = {};
};

/// Judges the marks by the first rows of data and, where those leave the meaning of a comma open, by the rest
/// of the text.
MarksFound marksInTable(std::string_view text, std::span<const SampleRow> firstRows,
                        const TextLayout& layout);

}  // namespace voxelscope
