#include "core/io/text/text_preamble.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace voxelscope {
namespace {

using Names = std::vector<std::string>;

bool hasMark(std::string_view cell) {
  return cell.find_first_of(".,") != std::string_view::npos && parseCell(cell);
}

/// Whether the row is 0, 1, 2 and so on, as pandas heads columns that have no names. Its index has a blank
/// heading.
bool countsFromZero(const SampleRow& row) {
  const std::size_t first = !row.cells.empty() && row.cells[0].empty() ? 1 : 0;
  for (std::size_t i = first; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i - first)) return false;
  }
  return !row.comment && row.cells.size() >= first + 3;
}

bool numbersItsColumns(std::span<const SampleRow> rows) {
  return countsFromZero(rows[0]) && rows.size() > 1 &&
         (rows[0].cells[0].empty() ||
          std::ranges::all_of(std::span(rows[1].cells).first(std::min<std::size_t>(3, rows[1].cells.size())),
                              hasMark));
}

/// Splits a header into names. It drops a label such as "Columns:", and keeps each unit beside its name.
Names wordsOf(std::string_view line, char separator) {
  TextRows reader(line, separator);
  Names names;
  try {
    if (!reader.next()) return {};
    for (const std::string_view cell : reader.cells()) {
      const bool isUnit = separator == ' ' && !names.empty() && cell.find_first_of("([") == 0;
      if (isUnit) {
        names.back().append(" ").append(cell);
      } else {
        names.emplace_back(cell);
      }
    }
  } catch (const Error&) {
    return {};  // A line that cannot be cut at this separator, as with an open quote, is no header.
  }
  if (names.empty()) return names;
  if (const std::size_t label = names[0].find(": "); label != std::string::npos) names[0].erase(0, label + 2);
  if (names[0].ends_with(':')) names.erase(names.begin());
  return names;
}

/// A comment such as "Offset x y z" can have a word for each column by chance.
bool startsLikeHeader(const Names& names) {
  constexpr auto kLeading =
      std::to_array<std::string_view>({"x", "y", "z", "id", "index", "idx", "i", "n", "no", "nr", "t", "time",
                                       "timestamp", "frame", "intensity"});
  return std::ranges::count(kLeading, lowerCase(names.at(0))) > 0;
}

struct HeaderFound {
  /// There are no names if the row is no header.
  Names names = {};
  bool partial = false;
  bool unmatched = false;
};

/// A header need not use the data's separator: NumPy writes whatever it is given.
HeaderFound headerIn(const SampleRow& row, const TextSample& sample) {
  const Names axes{"x", "y", "z"};
  HeaderFound header;
  for (const char separator : {sample.separator, ',', ' ', ';'}) {
    Names names = wordsOf(row.line, separator);
    auto found = namesFromHeader(names);
    if (!found) continue;
    if (names.size() == sample.width && row.comment && separator == ' ' && !startsLikeHeader(found->names))
      return {.unmatched = true};
    if (names.size() == sample.width || sample.width == 0) return {names};
    const bool rowNames = names.size() + 1 == sample.width && row.line.starts_with('"');  // As R writes them.
    if (rowNames) names.insert(names.begin(), "");
    if (rowNames || (separator != ' ' && !row.comment)) return {names};
    // Blanks cut a name of several words apart, and a title can mention x, y and z.
    if (std::ranges::is_permutation(std::span(found->names).first(3), axes)) {
      names.resize(3);
      names.resize(std::max<std::size_t>(3, sample.width));
      return {names, true};
    }
    std::erase_if(found->names, [&](const std::string& name) { return std::ranges::count(axes, name) == 0; });
    header.unmatched = found->names != axes || (sample.width > 3 && !row.comment);
  }
  return header;
}

/// A point's description can make it longer than the others.
bool isPoint(const SampleRow& row, std::size_t width) {
  if (row.words == 0) return row.numbers >= 2;
  if (row.cells[0].ends_with(':') || row.cells[0].ends_with('=')) return false;
  return row.numbers >= 2 &&
         (row.cells.size() == width || (row.numbers >= 3 && std::ranges::count_if(row.cells, hasMark) >= 2));
}

/// Whatever has words before a header is a title, numbers or not.
std::size_t rowsBeforeHeader(const TextSample& sample) {
  constexpr std::size_t kMostTitles = 100;
  for (std::size_t i = 0; i < std::min(kMostTitles, sample.rows.size()); ++i) {
    const SampleRow& row = sample.rows[i];
    if (!row.comment && row.numbers == 0 && !headerIn(row, sample).names.empty()) return i;
    if (!row.comment && row.words == 0) break;
  }
  return 0;
}

}  // namespace

bool isCount(const SampleRow& row) {
  return !row.comment && row.numbers == 1 && row.words == 0 && parseCount(row.cells[0]);
}

bool looksLikePoint(std::span<const std::string_view> cells, std::size_t width) {
  return cells.size() == width && std::ranges::count_if(cells, [](std::string_view cell) {
                                    return !std::isnan(parseCell(cell).value_or(NAN));
                                  }) >= 3;
}

Preamble readPreamble(const TextSample& sample, TextLayout& layout) {
  Preamble preamble{sample.rows};
  std::span<const SampleRow>& rows = preamble.data;
  std::size_t titles = 0;
  bool named = false;
  for (auto sureTitles = static_cast<std::ptrdiff_t>(rowsBeforeHeader(sample)); !rows.empty();
       rows = rows.subspan(1), --sureTitles) {
    const SampleRow& row = rows[0];
    const bool numbered = layout.header.empty() && numbersItsColumns(rows);
    const bool data =
        named ? row.numbers > 0 || row.words == 0 : sureTitles <= 0 && isPoint(row, sample.width);
    if (!row.comment && !numbered && (data || isCount(row))) break;
    if (numbered) layout.hasIndex = row.cells[0].empty();
    const HeaderFound header = named ? HeaderFound() : headerIn(row, sample);
    if (header.unmatched) preamble.unmatchedHeader = trimmed(row.line);
    if (!header.names.empty()) {
      layout.header = header.names;
      layout.headerLine = row.line;
      preamble.partialHeader = header.partial;
      named = !row.comment;
    } else if (row.comment) {
      if (sureTitles <= 0 && looksLikePoint(row.cells, sample.width))
        layout.pointComments.push_back(row.lineNumber);
    } else if (named) {
      layout.warnings.push_back(fmt::format("line {} holds no numbers, and was passed over", row.lineNumber));
    } else if (!numbered) {
      ++titles;
      if (row.numbers >= 3 && sureTitles <= 0)
        layout.warnings.push_back(fmt::format("line {} was taken for a title, not a point", row.lineNumber));
      if (row.cells.size() == sample.width && row.numbers < 2 && !namesFromHeader(layout.header))
        layout.header.assign(row.cells.begin(), row.cells.end());
    }
  }
  if (titles > 0) layout.description += ", " + formatCount(titles, "title row");
  if (rows.size() > 1 && layout.header.empty() && sample.separator != ' ' && countsFromZero(rows[0]))
    layout.warnings.emplace_back(
        "its first row was taken for a point; if pandas wrote it to number the columns, pass it over with "
        "--skip");
  layout.firstLine = rows.empty() ? SIZE_MAX : rows[0].lineNumber;
  layout.hasCounts =
      !rows.empty() && isCount(rows[0]) &&
      rows[0].line.find(sample.separator == ' ' ? '\n' : sample.separator) == std::string_view::npos;
  return preamble;
}

}  // namespace voxelscope
