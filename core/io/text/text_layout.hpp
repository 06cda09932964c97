#pragma once

#include "core/cloud/import_choices.hpp"
#include "core/io/column_names.hpp"
#include "core/io/text/cell_number.hpp"
#include "core/io/text/text_rows.hpp"

namespace voxelscope {

/// What a file's extension says of its columns.
enum class TextKind { Any, Xyzn, XyzRgb, Pts };

/// How a table in text is laid out, as far as its first rows show.
struct TextLayout {
  char separator = ' ';
  Marks marks = Marks::Either;
  /// How many values in a row have a decimal comma that is also the separator. See TextRows.
  std::size_t commaPairs = 0;
  /// The line of the first row that is data, or that counts the points which follow. It lies past the end if
  /// there is none.
  std::size_t firstLine = 0;
  /// A row that is one whole number counts the points which follow, as in PTS.
  bool hasCounts = false;
  /// The first column numbers the rows, as pandas writes it.
  bool hasIndex = false;
  /// The header as the file has it, and its cells. Both are empty if there is none.
  std::string headerLine;
  std::vector<std::string> header;
  ColumnNames columns;
  /// Which columns hold text, and are not read.
  std::vector<bool> textual;
  /// The flag that answers the columns' doubt.
  std::string remedy;
  std::string description;
  std::vector<std::string> warnings;
  /// The lines, before the first, of comments that look like points.
  std::vector<std::size_t> pointComments;

  TextRows rowsOf(std::string_view text) const { return {text, separator, commaPairs}; }
};

/// Throws Error for text that is no table of points. Where the layout is a guess, `columns.doubt` says why.
TextLayout layoutOf(std::string_view text, TextKind kind, const ImportChoices& given);

/// A separator is named "comma", "tab" and so on, or by the character itself. Parsing another name throws
/// UsageError.
std::string separatorName(char separator);
char parseSeparator(std::string_view name);

}  // namespace voxelscope
