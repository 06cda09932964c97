#include "core/io/text/table_reader.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/status_words.hpp"
#include "core/io/text/plain_rows.hpp"
#include "core/io/text/text_preamble.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>

#include <map>

namespace voxelscope {
namespace {

/// Rows or cells of one kind that were not read.
struct Tally {
  std::size_t count = 0;
  std::size_t firstLine = 0;

  void add(std::size_t line) { firstLine = count++ == 0 ? line : firstLine; }

  void warn(const std::string& what, const char* noun, std::vector<std::string>& warnings) const {
    if (count > 0)
      warnings.push_back(fmt::format("{}: {}, from line {}", what, formatCount(count, noun), firstLine));
  }
};

struct Unread {
  Tally comments;
  Tally endings;
  Tally footers;
  std::map<std::string, Tally> wordsByColumn;

  void warn(std::vector<std::string>& warnings) const {
    comments.warn("comments that look like points were passed over", "row", warnings);
    endings.warn("text after the last column was not read", "row", warnings);
    footers.warn("text after the last point was passed over", "row", warnings);
    for (const auto& [column, words] : wordsByColumn)
      words.warn("text in the column " + inQuotes(column) + " counts as missing", "cell", warnings);
  }
};

/// Whether this is a last line that holds no number, such as END, or that holds a spreadsheet's totals.
bool isFooter(TextRows& row) {
  constexpr auto kSums = std::to_array<std::string_view>({"total", "totals", "sum", "mean", "average"});
  // Most rows start with a number, and are told without being split.
  const std::string_view line = trimmed(row.line());
  if (line.find_first_of("0123456789") <= 1) return false;
  const std::string_view first = row.cells().at(0);
  if (parseCell(first)) return false;
  const bool hasDigits = std::ranges::any_of(row.line(), [](char c) { return c >= '0' && c <= '9'; });
  return (!hasDigits || std::ranges::count(kSums, lowerCase(first.substr(0, first.find(':')))) > 0) &&
         !TextRows(row).next();
}

/// Calls `take(rows)` at each point, and holds the file to the counts that it states.
template <class Take>
void forEachPoint(std::string_view text, const TextLayout& layout, Unread& unread, const Take& take) {
  std::optional<std::size_t> promised;
  std::size_t found = 0;
  const std::string_view header = trimmed(layout.headerLine);
  TextRows rows = layout.rowsOf(text);
  while (rows.next()) {
    // Files that were joined repeat their header.
    if (rows.lineNumber() < layout.firstLine || trimmed(rows.line()) == header) continue;
    if (rows.isComment() && looksLikePoint(rows.cells(), layout.textual.size()))
      unread.comments.add(rows.lineNumber());
    if (rows.isComment()) continue;
    if (isFooter(rows)) {
      unread.footers.add(rows.lineNumber());
      break;
    }
    if (const auto count = layout.hasCounts ? parseCount(trimmed(rows.line())) : std::nullopt) {
      if (promised && found < *promised)
        rows.fail(fmt::format("a count follows {}, where {} were promised", formatCount(found, "point"),
                              formatCount(*promised)));
      std::tie(promised, found) = std::pair(count, 0);
      continue;
    }
    if (promised && found == *promised)
      rows.fail("there are more rows than the " + formatCount(found, "point") +
                " that it promises; if that line is no count, pass it over with --skip");
    ++found;
    take(rows);
  }
  if (promised) requireData(*promised, 1, found);
}

std::optional<double> statusCode(std::string_view word) {
  const auto* found = std::ranges::find(kStatusWords, lowerCase(word));
  if (found == kStatusWords.end()) return std::nullopt;
  return static_cast<double>(found - kStatusWords.begin());
}

class RowReader {
public:
  explicit RowReader(const TextLayout& layout) : m_layout(layout), m_fewest(layout.textual.size()) {
    for (std::size_t i = 0; i < layout.textual.size(); ++i) {
      m_columns.push_back({layout.textual[i] ? "_" : layout.columns.names[i], ScalarType::Float64});
      if (lowerCase(m_columns[i].name) == "status") m_status = i;
    }
    while (layout.textual[m_fewest - 1]) --m_fewest;
  }

  const std::vector<Column>& columns() const { return m_columns; }

  void read(TextRows& row, std::size_t point, CloudBuilder& builder, Unread& unread) const {
    const std::vector<std::string_view>& cells = row.cells();
    requireWidth(row, unread);
    for (std::size_t i = 0; i < m_fewest; ++i) {
      if (m_columns[i].name == "_") continue;
      auto value = i == m_status ? statusCode(cells[i]) : std::nullopt;
      if (!value) value = parseCell(cells[i], m_layout.marks);
      const std::string& name = m_columns[i].name;
      if (!value && name.size() == 1 && std::string_view("xyzXYZ").find(name) != std::string_view::npos)
        row.fail(inQuotes(cells[i]) + " in the column " + inQuotes(name) + " is not a number" +
                 (cells[i].find_first_of(",.") != cells[i].find_last_of(",.")
                      ? "; if it groups thousands, give --decimal"
                      : ""));
      if (!value) unread.wordsByColumn[name].add(row.lineNumber());
      builder.set(i, point, value.value_or(NAN));
    }
  }

private:
  /// A description at the end may be absent, or have several words.
  void requireWidth(TextRows& row, Unread& unread) const {
    std::size_t width = row.cells().size();
    while (width > m_columns.size() && row.cells()[width - 1].empty()) --width;
    if (width >= m_fewest &&
        (width <= m_columns.size() || (m_layout.separator == ' ' && m_layout.textual.back())))
      return;
    // Text that starts with a digit may be two rows run together.
    if (width > m_columns.size() && !row.cells()[m_columns.size()].empty() &&
        std::string_view("0123456789+-.").find(row.cells()[m_columns.size()][0]) == std::string_view::npos &&
        !parseCell(row.cells()[m_columns.size()]))
      return unread.endings.add(row.lineNumber());
    row.fail(fmt::format(
        "it has {}, but the {} {}{}", formatCount(width, "value"),
        m_layout.header.empty() ? "other rows have" : "first row has", m_columns.size(),
        row.lineNumber() == m_layout.firstLine ? "; if it is no point, pass it over with --skip" : ""));
  }

  const TextLayout& m_layout;
  std::vector<Column> m_columns;
  std::size_t m_fewest;
  std::size_t m_status = SIZE_MAX;
};

/// Returns nothing unless every line after the header, and after a first count, holds only numbers.
std::optional<CloudBuilder> readPlainly(std::string_view text, const TextLayout& layout,
                                        const RowReader& reader, const ReadOptions& options) {
  if (layout.commaPairs > 0 || std::ranges::count(layout.textual, true) > 0) return std::nullopt;
  TextRows first = layout.rowsOf(text);
  while (first.lineNumber() < layout.firstLine) {
    if (!first.next()) return std::nullopt;
  }
  const auto promised = layout.hasCounts ? parseCount(trimmed(first.line())) : std::nullopt;
  if (layout.hasCounts && (!promised || !first.next())) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(first.line().data() - text.data()));

  const PlainRows rows(text, options.task);
  const std::size_t columns = reader.columns().size();
  if (promised.value_or(rows.count()) != rows.count() || rows.count() > (text.size() + 1) / (2 * columns))
    return std::nullopt;
  CloudBuilder builder(reader.columns(), rows.count(), CloudBuilder::Encoding::Text, options);
  const auto readWith = [&](char decimal) {
    return decimal != layout.separator &&
           rows.read(rows.count(), {columns, layout.separator, decimal}, builder);
  };
  if ((layout.marks != Marks::DecimalComma && readWith('.')) ||
      (layout.marks != Marks::DecimalPoint && readWith(',')))
    return builder;
  return std::nullopt;
}

CloudBuilder readRowByRow(std::string_view text, const TextLayout& layout, const RowReader& reader,
                          const ReadOptions& options, Unread& unread) {
  std::size_t points = 0;
  Unread whileCounting;
  const auto report = [&](const TextRows& row, double from, double share) {
    const auto done = static_cast<double>(row.line().data() - text.data()) / static_cast<double>(text.size());
    if (points % kRowsPerReport == 0) options.task.report("Reading", from + share * done);
  };
  forEachPoint(text, layout, whileCounting, [&](const TextRows& row) {
    report(row, 0, 0.2);
    ++points;
  });
  const std::size_t counted = std::exchange(points, 0);
  CloudBuilder builder(reader.columns(), counted, CloudBuilder::Encoding::Text, options);
  forEachPoint(text, layout, unread, [&](TextRows& row) {
    if (points == counted) row.fail("the file changed while it was being read");
    report(row, 0.2, 0.8);
    reader.read(row, points++, builder, unread);
  });
  return builder;
}

/// Text declares no types. So whole numbers get the smallest that holds them, and what a double cannot hold
/// is read again: words, and whole numbers of over 53 bits.
void completeTable(std::string_view text, const TextLayout& layout, const Unread& found, PointTable& table) {
  using enum ScalarType;
  const auto forEachCell = [&](std::size_t column, const auto& take) {
    Unread again;
    std::size_t point = 0;
    forEachPoint(text, layout, again, [&](TextRows& row) {
      const auto& cells = row.wholeCells();
      // A description at the end may have several words.
      const std::size_t end = layout.separator == ' ' && column + 1 == layout.textual.size()
                                  ? cells.size()
                                  : std::min(column + 1, cells.size());
      if (point < table.points)
        take(point++, joined({cells.data() + std::min(column, end), cells.data() + end}, " "));
    });
  };
  for (std::size_t i = 0; i < layout.textual.size(); ++i) {
    const std::string& name = layout.columns.names[i];
    const bool unread = layout.textual[i] || name == "_";
    if (unread || found.wordsByColumn.contains(name)) {
      const std::string heading =
          i < layout.header.size() ? layout.header[i] : fmt::format("column {}", i + 1);
      WordColumn& words = table.words.emplace_back(WordColumn{unread ? heading : name, {}});
      forEachCell(i, [&](std::size_t, std::string cell) {
        // CSV doubles the quotes within a cell.
        for (std::size_t at = 0; (at = cell.find("\"\"", at)) != std::string::npos; ++at) cell.erase(at, 1);
        words.words.push_back(std::move(cell));
      });
      words.words.resize(table.points);
    }
    TypedColumn* column = unread ? nullptr : table.find(name);
    const bool position = name.size() == 1 && std::string_view("xyzXYZ").find(name) != std::string_view::npos;
    if (column == nullptr || position || !column->isWholeWithin(-9e18, 9e18)) continue;
    const bool small = column->isWholeWithin(0, UINT16_MAX);
    *column = column->as(small ? (column->isWholeWithin(0, UINT8_MAX) ? UInt8 : UInt16)
                               : (column->isWholeWithin(INT32_MIN, INT32_MAX) ? Int32 : Int64));
    if (column->isWholeWithin(-0x1p53, 0x1p53)) continue;
    forEachCell(i, [&](std::size_t point, const std::string& cell) { column->setDigits(point, cell); });
  }
}

}  // namespace

RawCloud readTextTable(std::string_view bytes, TextKind kind, const ReadOptions& options) {
  const Utf8Text text(bytes);
  const TextLayout layout = layoutOf(text.view(), kind, options.import);
  if (!layout.columns.doubt.empty()) throw AmbiguousInput(layout.columns.doubt, layout.remedy);
  const RowReader reader(layout);
  std::optional<CloudBuilder> builder = readPlainly(text.view(), layout, reader, options);
  Unread unread;
  for (const std::size_t line : layout.pointComments) unread.comments.add(line);
  if (!builder) builder = readRowByRow(text.view(), layout, reader, options, unread);
  RawCloud cloud = std::move(*builder).finish(layout.description);
  if (options.table != nullptr) completeTable(text.view(), layout, unread, *options.table);
  cloud.declaresDoubles = false;  // Text declares nothing.
  cloud.stated = layout.columns.stated;
  cloud.warnings.insert(cloud.warnings.end(), layout.warnings.begin(), layout.warnings.end());
  unread.warn(cloud.warnings);
  if (text.view().ends_with(std::string(4, '\0')))
    cloud.warnings.emplace_back("it ends in zero bytes, as a file does whose writing was cut short");
  return cloud;
}

bool textHoldsCloud(std::string_view bytes) {
  constexpr std::size_t kLongestCalibration = 16384;
  if (bytes.size() > kLongestCalibration) return true;
  const std::string all = "\n" + std::string(Utf8Text(bytes).view());
  return all.find("\nP2:") == std::string::npos && all.find("\nTr") == std::string::npos &&
         all.find("\ncalib_time") == std::string::npos && !trimmed(all).starts_with('{');
}

}  // namespace voxelscope
