#pragma once

#include "core/io/text/cell_number.hpp"

#include <span>
#include <vector>

namespace voxelscope {

struct SampleRow {
  std::string_view line;
  std::size_t lineNumber;
  bool comment;
  std::vector<std::string_view> cells;
  /// These count the cells that are numbers, and the cells that are neither numbers nor missing.
  std::size_t numbers = 0;
  std::size_t words = 0;
};

/// The first rows of a table, cut at one separator. It refers to the text.
struct TextSample {
  char separator;
  std::vector<SampleRow> rows = {};
  /// The commonest count of cells in a row of numbers; 0 if there is no such row.
  std::size_t width = 0;

  TextSample(std::string_view text, std::size_t skippedLines, char separatorToTry,
             std::size_t commaPairs = 0);

  /// Cuts the text at whichever separator makes the most numbers of it.
  static TextSample best(std::string_view text, std::size_t skippedLines);
};

}  // namespace voxelscope
