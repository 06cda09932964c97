#pragma once

#include "core/io/cloud_builder.hpp"

namespace voxelscope {

/// Reads on every thread the text that programs write, where each line is nothing but numbers. It gives up at
/// anything else, and a reader that knows more forms, and can name a fault's line, then starts over.
class PlainRows {
public:
  struct Form {
    std::size_t columns;
    /// A space stands for any run of blanks.
    char separator = ' ';
    char decimal = '.';
  };

  PlainRows(std::string_view text, const Task& task);

  /// The number of lines, without blank ones at the end.
  std::size_t count() const { return m_blocks.back().firstRow; }

  /// Puts the first `rows` lines into `builder`, and returns how many bytes they take.
  std::optional<std::size_t> read(std::size_t rows, const Form& form, CloudBuilder& builder) const;

private:
  struct Block {
    std::size_t start;
    std::size_t firstRow;
  };

  std::string_view textOf(std::size_t block) const;

  std::string_view m_text;
  /// Each block starts at a line, and the last one marks the end.
  std::vector<Block> m_blocks;
  const Task& m_task;
};

}  // namespace voxelscope
