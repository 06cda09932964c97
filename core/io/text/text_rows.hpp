#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

/// The rows of a table in text, without the blank ones. A quoted cell can hold separators and line breaks.
class TextRows {
public:
  /// A space as `separator` stands for any run of blanks. In the first `commaPairs` values the comma is the
  /// decimal mark as well, so that two cells make one.
  TextRows(std::string_view text, char separator, std::size_t commaPairs = 0)
      : m_rest(text), m_separator(separator), m_commaPairs(commaPairs) {}

  /// Moves to the next row. Returns false at the end.
  bool next();

  std::string_view line() const { return m_line; }
  /// Lines are counted from 1.
  std::size_t lineNumber() const { return m_number; }
  /// A comment starts with #, % or //.
  bool isComment() const { return m_markSize > 0; }
  /// The row's cells, trimmed and unquoted. A comment's cells are what follows its mark.
  const std::vector<std::string_view>& cells();

  /// The same, but what follows " # " in a cell is part of it, and no comment.
  const std::vector<std::string_view>& wholeCells();

  /// Throws Error naming the line.
  [[noreturn]] void fail(const std::string& cause) const;

private:
  void takeLine(std::size_t from);
  /// Returns whether every quote was closed.
  bool split(bool keepsNotes = false);
  std::size_t closingQuote(std::string_view text) const;

  std::string_view m_rest;
  std::string_view m_line;
  std::vector<std::string_view> m_cells;
  std::size_t m_number = 0;
  std::size_t m_taken = 0;
  std::size_t m_markSize = 0;
  char m_separator;
  std::size_t m_commaPairs;
  bool m_split = false;
};

}  // namespace voxelscope
