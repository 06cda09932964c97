#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/readers.hpp"
#include "core/normals/result.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

/// The rows of a table that has one separator throughout. Blank rows and those that start with # are passed
/// over.
class Rows {
public:
  explicit Rows(std::string_view text) : m_lines(text) {}

  bool next() {
    while (m_lines.next()) {
      std::string_view line = m_lines.line();
      if (m_lines.words()[0].starts_with('#') || line.find_first_not_of(",; \t\r") == std::string_view::npos)
        continue;
      if (m_separator == 0) m_separator = separatorOf(line);
      m_cells = m_separator == ' ' ? m_lines.words() : split(line, m_separator);
      for (std::string_view& cell : m_cells) {
        cell = trimmed(cell);
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
          cell = trimmed(cell.substr(1, cell.size() - 2));
      }
      return true;
    }
    return false;
  }

  const std::vector<std::string_view>& cells() const { return m_cells; }
  [[noreturn]] void fail(const std::string& cause) const { m_lines.fail(cause); }

  /// An empty cell is a missing value. Where commas do not separate cells, they are decimal commas.
  std::optional<double> number(std::size_t column) const {
    const std::string_view cell = m_cells[column];
    if (cell.empty()) return NAN;
    if (const auto value = parseNumber(cell)) return value;
    std::string withPoint(cell);
    std::replace(withPoint.begin(), withPoint.end(), ',', '.');
    return parseNumber(withPoint);
  }

private:
  static char separatorOf(std::string_view line) {
    for (const char separator : {';', '\t', ','}) {
      if (line.find(separator) != std::string_view::npos) return separator;
    }
    return ' ';
  }

  LineReader m_lines;
  char m_separator = 0;
  std::vector<std::string_view> m_cells;
};

std::vector<Column> namedColumns(const Rows& header) {
  std::vector<Column> columns;
  for (std::string_view name : header.cells()) {
    if (name.starts_with("//")) name = trimmed(name.substr(2));  // As CloudCompare writes it.
    columns.push_back({name.empty() ? "_" : std::string(name), ScalarType::Float64});
  }
  return columns;
}

std::optional<double> statusCode(std::string_view word) {
  for (const Status status : {Status::Ok, Status::Unstable, Status::None}) {
    if (lowerCase(word) == statusName(status)) return static_cast<double>(status);
  }
  return std::nullopt;
}

/// `assumed` names the columns of a file that has no header.
RawCloud readTable(std::string_view bytes, std::vector<Column> assumed, const ReadOptions& options) {
  Rows rows(bytes);
  if (!rows.next()) throw Error("the file is empty");
  std::size_t points = 0;
  for (Rows ahead = rows; ahead.next(); options.task.throwIfCancelled()) ++points;

  const bool hasHeader = rows.cells()[0].empty() || !rows.number(0);
  if (!hasHeader && assumed.size() != rows.cells().size())
    rows.fail("the first row must name the columns, as in x,y,z,nx,ny,nz");
  const std::vector<Column> columns = hasHeader ? namedColumns(rows) : std::move(assumed);
  points += hasHeader ? 0 : 1;
  CloudBuilder builder(columns, points, CloudBuilder::Encoding::Text, options.memory);
  for (std::size_t point = 0; point < points; ++point) {
    if (point % kRowsPerReport == 0)
      options.task.report("Reading", static_cast<double>(point) / static_cast<double>(points));
    if (hasHeader || point > 0) rows.next();
    if (rows.cells().size() != columns.size())
      rows.fail(fmt::format("it has {}, but the first row has {}", formatCount(rows.cells().size(), "value"),
                            columns.size()));
    for (std::size_t column = 0; column < columns.size(); ++column) {
      auto value = rows.number(column);
      if (!value && lowerCase(columns[column].name) == "status") value = statusCode(rows.cells()[column]);
      if (!value)
        rows.fail(inQuotes(rows.cells()[column]) + " in the column " + inQuotes(columns[column].name) +
                  " is not a number");
      builder.set(column, point, *value);
    }
  }
  RawCloud cloud = std::move(builder).finish("text table");
  cloud.declaresDoubles = false;  // Text declares nothing.
  return cloud;
}

}  // namespace

RawCloud readCsv(std::string_view bytes, const ReadOptions& options) {
  return readTable(bytes, {}, options);
}

RawCloud readXyzn(std::string_view bytes, const ReadOptions& options) {
  std::vector<Column> columns;
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) columns.push_back({name, ScalarType::Float64});
  return readTable(bytes, columns, options);
}

}  // namespace voxelscope
