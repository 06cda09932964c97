#include "core/io/text/text_layout.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/text/text_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace voxelscope {
namespace {

using Names = std::vector<std::string>;

constexpr std::array<std::pair<char, std::string_view>, 4> kSeparators{
    {{',', "comma"}, {';', "semicolon"}, {'\t', "tab"}, {' ', "space"}}};

void refuseWhatIsNoTable(std::string_view text) {
  constexpr std::size_t kStart = 512;
  const std::string start = lowerCase(trimmed(text.substr(0, kStart)));
  if (start.starts_with("ncols")) throw Error("it is an Esri raster, not a list of points");
  if (start.find('\0') != std::string::npos)
    throw Error("it is not text; raw binary points need the ending .bin");
}

bool isCount(const SampleRow& row) {
  return !row.comment && row.numbers == 1 && row.words == 0 && parseCount(row.cells[0]);
}

/// pandas numbers columns that have no names, and leaves its index's blank.
bool numbersItsColumns(std::span<const SampleRow> rows) {
  const auto& cells = rows[0].cells;
  const std::size_t first = !cells.empty() && cells[0].empty() ? 1 : 0;
  for (std::size_t i = first; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - first)) return false;
  }
  const auto hasPoint = [](std::string_view cell) {
    return cell.find_first_of(".,") != std::string_view::npos;
  };
  return cells.size() >= first + 3 && rows.size() > 1 &&
         (first == 1 ||
          std::ranges::all_of(std::span(rows[1].cells).first(std::min<std::size_t>(3, rows[1].cells.size())),
                              hasPoint));
}

/// A header need not use the data's separator: NumPy writes whatever it is given.
std::optional<Names> headerIn(const SampleRow& row, const TextSample& sample) {
  for (const char separator : {sample.separator, ',', ' ', ';'}) {
    TextRows reader(row.line, separator);
    Names names;
    refusalOf([&] {
      if (!reader.next()) return;
      for (const std::string_view cell : reader.cells()) {
        const bool isUnit = separator == ' ' && !names.empty() && cell.find_first_of("([") == 0;
        isUnit ? void(names.back().append(" ").append(cell)) : void(names.emplace_back(cell));
      }
    });
    const auto found = namesFromHeader(names);
    if (!found) continue;
    if (names.size() == sample.width || sample.width == 0) return names;
    // Blanks cut a name of several words apart, and a title can mention x, y and z.
    const bool leads = std::ranges::is_permutation(std::span(found->names).first(3), Names{"x", "y", "z"});
    const bool rowNames = names.size() + 1 == sample.width && row.line.starts_with('"');  // As R writes them.
    if (rowNames) names.insert(names.begin(), "");
    if (rowNames || (separator != ' ' && !row.comment)) return names;
    if (!leads) continue;
    names.resize(3);
    names.resize(std::max<std::size_t>(3, sample.width));
    return names;
  }
  return std::nullopt;
}

/// Takes in the rows before the data, and returns the rest.
std::span<const SampleRow> readPreamble(const TextSample& sample, TextLayout& layout) {
  std::span<const SampleRow> rows = sample.rows;
  bool named = false;
  std::size_t titles = 0;
  for (; !rows.empty(); rows = rows.subspan(1)) {
    const SampleRow& row = rows[0];
    const bool numbered = !row.comment && layout.header.empty() && numbersItsColumns(rows);
    const bool data = named ? row.numbers > 0 || row.words == 0
                            : row.numbers >= 2 && (row.words == 0 || row.cells.size() == sample.width);
    if (!row.comment && !numbered && (data || isCount(row))) break;
    if (numbered) layout.hasIndex = row.cells[0].empty();
    if (const auto header = named ? std::nullopt : headerIn(row, sample)) {
      layout.header = *header;
      layout.headerLine = row.line;
      named = !row.comment;
    } else if (named && !row.comment) {
      layout.warnings.push_back(fmt::format("line {} holds no numbers, and was passed over", row.lineNumber));
    } else if (!row.comment && !numbered) {
      ++titles;
      if (row.cells.size() == sample.width && !namesFromHeader(layout.header))
        layout.header.assign(row.cells.begin(), row.cells.end());
    }
  }
  if (titles > 0) layout.description += ", " + formatCount(titles, "title row");
  layout.firstLine = rows.empty() ? SIZE_MAX : rows[0].lineNumber;
  layout.hasCounts =
      !rows.empty() && isCount(rows[0]) &&
      rows[0].line.find(sample.separator == ' ' ? '\n' : sample.separator) == std::string_view::npos;
  return rows;
}

/// Each column's numbers, and none for a column that is mostly text.
std::vector<std::vector<double>> valuesOf(std::span<const SampleRow> rows, std::size_t width, Marks marks) {
  std::vector<std::vector<double>> columns(width);
  std::vector<std::ptrdiff_t> wordsOverNumbers(width);
  for (const SampleRow& row : rows) {
    for (std::size_t i = 0; !row.comment && !isCount(row) && i < std::min(width, row.cells.size()); ++i) {
      const auto value = parseCell(row.cells[i], marks);
      columns[i].push_back(value.value_or(NAN));
      wordsOverNumbers[i] += !value ? 1 : (std::isnan(*value) ? 0 : -1);
    }
  }
  for (std::size_t i = 0; i < width; ++i) {
    if (wordsOverNumbers[i] > 0) {
      columns[i].clear();
    } else if (columns[i].empty()) {
      columns[i] = {NAN};
    }
  }
  return columns;
}

/// Without the empty columns that a separator at the end of each line makes.
std::size_t filledWidth(std::span<const SampleRow> rows, const Names& header, std::size_t width) {
  const auto filled = [&](std::size_t column) {
    return (column < header.size() && !header[column].empty()) ||
           std::ranges::any_of(rows, [&](const SampleRow& row) {
             return !row.comment && column < row.cells.size() && !row.cells[column].empty();
           });
  };
  while (width > 3 && !filled(width - 1)) --width;
  return width;
}

/// As "1,5,2,25,3,0" does, from a program that wrote in the user's locale.
bool couldBeCommaPairs(std::span<const SampleRow> rows, const TextSample& sample) {
  if (sample.separator != ',' || sample.width < 6 || sample.width % 2 != 0) return false;
  return std::ranges::all_of(rows, [](const SampleRow& row) {
    for (std::size_t i = 0; !row.comment && i < row.cells.size(); ++i) {
      if (!parseCount(row.cells[i].substr(i % 2 == 0 && row.cells[i].starts_with('-') ? 1 : 0))) return false;
    }
    return row.comment || row.line.find_first_of(" \"") == std::string_view::npos;
  });
}

std::optional<Names> namesByKind(TextKind kind, std::size_t width) {
  if (kind == TextKind::Xyzn && width == 6) return Names{"x", "y", "z", "nx", "ny", "nz"};
  if (kind == TextKind::XyzRgb && width == 6) return Names{"x", "y", "z", "red", "green", "blue"};
  if (kind == TextKind::Pts && width == 4) return Names{"x", "y", "z", "intensity"};
  if (kind == TextKind::Pts && width == 7) return Names{"x", "y", "z", "intensity", "red", "green", "blue"};
  return std::nullopt;
}

void nameColumns(std::span<const SampleRow> rows, std::size_t width, TextKind kind, const Names& given,
                 TextLayout& layout) {
  width = filledWidth(rows, layout.header, layout.header.empty() ? width : layout.header.size());
  if (!layout.header.empty()) layout.header.resize(width);
  const auto values = valuesOf(rows, width, layout.marks);
  const auto named = namesFromHeader(layout.header);
  if (!given.empty()) {
    layout.columns = {namesFromUser(given, layout.header.empty() ? Names(width) : layout.header)};
  } else if (named) {
    layout.columns = *named;
  } else if (const auto usual = namesByKind(kind, width); usual && layout.header.empty()) {
    layout.columns = {*usual};
  } else {
    layout.columns = namesFromValues({values.begin() + (layout.hasIndex && width > 0 ? 1 : 0), values.end()});
    if (layout.hasIndex) layout.columns.names.insert(layout.columns.names.begin(), "index");
    if (!layout.header.empty())
      layout.columns.doubt = "its header has no x, y and z, but " + namesText(layout.header);
  }
  if (!given.empty() || !named) layout.description += "; taken as " + namesText(layout.columns.names);
  Names suggestion = layout.columns.names;
  for (std::size_t i = 0; i < width; ++i) {
    const std::string name = lowerCase(layout.columns.names[i]);
    layout.textual.push_back(values[i].empty() && name != "x" && name != "y" && name != "z" &&
                             name != "status");
    if (layout.textual[i] && name != "_")
      layout.warnings.push_back(inQuotes(layout.columns.names[i]) + " holds text, and was not read");
    if (name != "x" && name != "y" && name != "z") suggestion[i] = "_";
  }
  while (suggestion.back() == "_") suggestion.pop_back();
  layout.remedy = "name the columns, as in --columns " + joined(suggestion, ",");
}

}  // namespace

TextLayout layoutOf(std::string_view text, TextKind kind, const ImportChoices& given) {
  refuseWhatIsNoTable(text);
  TextSample sample = given.separator != 0 ? TextSample(text, given.skip, given.separator)
                                           : TextSample::best(text, given.skip);
  TextLayout layout;
  layout.separator = sample.separator;
  std::span<const SampleRow> rows = readPreamble(sample, layout);
  const bool pairs = couldBeCommaPairs(rows, sample);
  if (pairs && (given.decimal == ',' || (given.decimal == 0 && 2 * layout.header.size() == sample.width))) {
    layout.commaPairs = true;
    sample = TextSample(text, layout.firstLine - 1, ',', true);
    rows = sample.rows;
  }
  if (sample.width == 0 && layout.header.empty() && !layout.hasCounts)
    throw Error(sample.rows.empty() ? "the file is empty"
                                    : "none of its first rows holds the three numbers of a point");

  const MarksFound found = marksIn(rows);
  layout.marks =
      given.decimal == 0 ? found.marks : (given.decimal == ',' ? Marks::DecimalComma : Marks::DecimalPoint);
  if (found.hasCommas && layout.marks != Marks::DecimalPoint) layout.description += ", decimal commas";
  // Semicolons separate cells where the comma is the decimal mark.
  if (found.doubtful && given.decimal == 0 && layout.separator != ';')
    layout.warnings.emplace_back(
        "its commas were taken for decimal marks; if they group thousands, give --decimal point");
  nameColumns(rows, sample.width > 0 ? sample.width : 3, kind, given.columns, layout);
  if (pairs && given.decimal == 0 && given.columns.empty() && layout.header.empty()) {
    layout.columns.doubt =
        "it holds only whole numbers between commas, so every other comma may be a decimal mark";
    layout.remedy = "say which mark it uses, with --decimal point or --decimal comma";
  }
  layout.description.insert(0, "text table");
  return layout;
}

std::string separatorName(char separator) {
  const auto* known =
      std::ranges::find(kSeparators, separator, [](const auto& entry) { return entry.first; });
  return known != kSeparators.end() ? std::string(known->second) : std::string(1, separator);
}

char parseSeparator(std::string_view name) {
  for (const auto& [separator, word] : kSeparators) {
    if (lowerCase(name) == word) return separator;
  }
  if (name.size() != 1 || std::isalnum(static_cast<unsigned char>(name[0])) != 0 ||
      name.find_first_of(".-+\"\n") == 0)
    throw UsageError(inQuotes(name) + " is no separator; give comma, semicolon, tab, space or one sign");
  return name[0];
}

}  // namespace voxelscope
