#include "core/io/text/text_layout.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/not_a_cloud.hpp"
#include "core/io/text/decimal_marks.hpp"
#include "core/io/text/text_preamble.hpp"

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

/// The table's width without the empty columns that a separator at the end of each line makes.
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

/// Whether commas could be both separator and decimal mark, as in "1,5,2,25,3,0" from a program that wrote in
/// the user's locale.
bool couldBeCommaPairs(std::span<const SampleRow> rows, const TextSample& sample) {
  static constexpr std::size_t kCells = 6;
  return sample.separator == ',' && sample.width >= kCells &&
         std::ranges::all_of(rows, [](const SampleRow& row) {
           for (std::size_t i = 0; !row.comment && i < std::min(kCells, row.cells.size()); ++i) {
             const std::string_view cell = row.cells[i];
             if (!parseCount(cell.substr(i % 2 == 0 && cell.starts_with('-') ? 1 : 0))) return false;
             if (i % 2 == 1 && cell.data() != row.cells[i - 1].data() + row.cells[i - 1].size() + 1)
               return false;
           }
           return true;
         });
}

/// Counts the values that have a comma within them. Returns nothing if only the user can say whether any has.
std::optional<std::size_t> commaPairsIn(const Preamble& preamble, const TextSample& sample,
                                        const TextLayout& layout, const ImportChoices& given) {
  if (preamble.data.empty() || given.decimal == '.' || !couldBeCommaPairs(preamble.data, sample)) return 0;
  const std::size_t named = preamble.partialHeader ? 0 : layout.header.size();
  if (named > 0) return named + 3 <= sample.width && sample.width <= 2 * named ? sample.width - named : 0;
  const bool blankAfterEachPair = preamble.data[0].line.find(", ") != std::string_view::npos;
  if (given.decimal == ',' || blankAfterEachPair) return sample.width % 2 == 0 ? sample.width / 2 : 3;
  return given.columns.empty() ? std::nullopt : std::optional<std::size_t>(0);
}

/// Says which headings were taken for x, y and z. It is empty where the header has those very names.
std::string renamedAxes(const Names& header, const Names& names) {
  Names phrases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].size() == 1 && lowerCase(header[i]) != lowerCase(names[i]))
      phrases.push_back(names[i] + " is " + inQuotes(header[i]));
  }
  return phrases.empty() ? "" : "; " + joined(phrases, ", ");
}

std::optional<Names> namesByKind(TextKind kind, std::size_t width) {
  if (kind == TextKind::Xyzn && width == 6) return Names{"x", "y", "z", "nx", "ny", "nz"};
  if (kind == TextKind::XyzRgb && width == 6) return Names{"x", "y", "z", "red", "green", "blue"};
  if (kind == TextKind::Pts && width == 4) return Names{"x", "y", "z", "intensity"};
  if (kind == TextKind::Pts && width == 7) return Names{"x", "y", "z", "intensity", "red", "green", "blue"};
  return std::nullopt;
}

ColumnNames guessNames(const std::vector<std::vector<double>>& values, TextKind kind,
                       const TextLayout& layout) {
  ColumnNames guess =
      namesFromValues({values.begin() + (layout.hasIndex && !values.empty() ? 1 : 0), values.end()});
  if (layout.hasIndex) guess.names.insert(guess.names.begin(), "index");
  if (!layout.header.empty()) guess.doubt = "its header has no x, y and z, but " + namesText(layout.header);
  const auto usual = namesByKind(kind, values.size());
  return usual && (guess.doubt.empty() || (kind != TextKind::Pts && layout.header.empty()))
             ? ColumnNames{*usual}
             : guess;
}

/// Refuses an Open3D trajectory as what it is. The short rows between its matrices would otherwise be refused
/// first, for being short.
void refuseTrajectory(std::vector<SampleRow> rows) {
  if (std::erase_if(rows, [](const SampleRow& row) { return row.cells.size() == 3; }) > 0)
    refusePosesAndMatrices(valuesOf(rows, 4, Marks::Either));
}

void nameColumns(const Preamble& preamble, std::size_t width, TextKind kind, const Names& given,
                 TextLayout& layout) {
  if (preamble.partialHeader) layout.header.resize(std::max<std::size_t>(3, width));
  width = filledWidth(preamble.data, layout.header, layout.header.empty() ? width : layout.header.size());
  if (!layout.header.empty()) layout.header.resize(width);
  const auto values = valuesOf(preamble.data, width, layout.marks);
  const auto named = namesFromHeader(layout.header);
  if (given.empty()) {
    refuseNamedPoses(layout.header);
    refusePosesAndMatrices(values);
  }
  // A header that is too short may lack its first name, as R's do, and not its last.
  const bool trusted = named && !(preamble.partialHeader && !namesFromValues(values).doubt.empty());
  if (!given.empty()) {
    layout.columns = {
        namesFromUser(given, layout.header.empty() || (named && !trusted) ? Names(width) : layout.header)};
    layout.columns.stated = statedByHeader(layout.header, layout.columns.names);
  } else {
    layout.columns = trusted ? *named : guessNames(values, kind, layout);
    if (named ? !trusted : !preamble.unmatchedHeader.empty())
      layout.columns.doubt =
          fmt::format("its header, {}, does not match its {} word for word",
                      inQuotes(named ? trimmed(layout.headerLine) : preamble.unmatchedHeader),
                      formatCount(width, "column"));
  }
  if (!given.empty() || !trusted || preamble.partialHeader) {
    layout.description += "; taken as " + namesText(layout.columns.names);
  } else {
    layout.description += renamedAxes(layout.header, layout.columns.names);
  }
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
  if (suggestion == Names{"_", "x", "y", "z"}) layout.remedy += " (or _,y,x,z, if the northing comes first)";
}

}  // namespace

TextLayout layoutOf(std::string_view text, TextKind kind, const ImportChoices& given) {
  refuseWhatIsNoTable(text);
  if (given.columns.empty()) refuseLabelledCalibration(text);
  TextSample sample = given.separator != 0 ? TextSample(text, given.skip, given.separator)
                                           : TextSample::best(text, given.skip);
  TextLayout layout;
  layout.separator = sample.separator;
  if (given.columns.empty() && sample.width == 4) refuseTrajectory(sample.rows);
  Preamble preamble = readPreamble(sample, layout);
  const auto pairs = commaPairsIn(preamble, sample, layout, given);
  layout.commaPairs = pairs.value_or(0);
  if (layout.commaPairs > 0) {
    sample = TextSample(text, layout.firstLine - 1, ',', layout.commaPairs);
    preamble.data = sample.rows;
  }
  if (sample.width == 0 && layout.header.empty() && !layout.hasCounts)
    throw Error(sample.rows.empty() ? "the file is empty"
                                    : "none of its first rows holds the three numbers of a point");

  const MarksFound found = marksInTable(text, preamble.data, layout);
  layout.marks =
      given.decimal == 0 ? found.marks : (given.decimal == ',' ? Marks::DecimalComma : Marks::DecimalPoint);
  if (found.hasCommas && layout.marks != Marks::DecimalPoint) layout.description += ", decimal commas";
  // Semicolons separate cells where the comma is the decimal mark.
  if (found.doubtful && found.besideBareNumber.empty() && given.decimal == 0 && layout.separator != ';')
    layout.warnings.emplace_back(
        "its commas were taken for decimal marks; if they group thousands, give --decimal point");
  nameColumns(preamble, sample.width > 0 ? sample.width : 3, kind, given.columns, layout);
  const bool thousands = given.decimal == 0 && !found.besideBareNumber.empty();
  if (!pairs || thousands) {
    layout.columns.doubt =
        thousands
            ? "it has " + found.besideBareNumber + ", so its " + (found.hasCommas ? "commas" : "points") +
                  " may group thousands or mark decimals"
            : "its rows start with whole numbers between commas, so every other comma may be a decimal mark";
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
