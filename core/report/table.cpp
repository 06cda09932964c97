#include "core/report/table.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace voxelscope {
namespace {

std::size_t displayWidth(const std::string& text) {
  return static_cast<std::size_t>(
      std::count_if(text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xc0U) != 0x80; }));
}

std::string csvCell(const std::string& cell) {
  // A spreadsheet would run text that starts like a formula.
  const bool formula = !cell.empty() &&
                       std::string_view("=+-@\t\r").find(cell[0]) != std::string_view::npos &&
                       !parseNumber(cell);
  if (!formula && cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string markdownCell(const std::string& cell) {
  std::string escaped;
  for (const char c : printable(cell)) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string rowText(std::vector<std::string> row, std::string (*escape)(const std::string&),
                    std::string_view separator) {
  std::ranges::transform(row, row.begin(), escape);
  return joined(row, separator);
}

bool holdsNumbers(const Table& table, std::size_t column) {
  return std::all_of(table.begin() + 1, table.end(), [column](const auto& row) {
    return column >= row.size() || row[column].empty() || parseNumber(row[column]);
  });
}

}  // namespace

std::string plainText(const Table& table, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], displayWidth(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - displayWidth(row[i]), ' ');
      text += printable(i == 0 ? row[i] + padding : fmt::format("  {}{}", padding, row[i]));
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csvText(const Table& table) {
  std::string text;
  for (const auto& row : table) text += rowText(row, csvCell, ",") + "\n";
  return text;
}

std::string markdownText(const Table& table) {
  std::string text;
  for (const auto& row : table) {
    const bool heading = text.empty();
    text += "| " + rowText(row, markdownCell, " | ") + " |\n";
    for (std::size_t i = 0; heading && i < row.size(); ++i) text += holdsNumbers(table, i) ? "|--:" : "|---";
    if (heading) text += "|\n";
  }
  return text;
}

std::string htmlText(const Table& table) {
  std::vector<bool> numeric;
  std::string text = "<table>\n";
  for (const auto& row : table) {
    text += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i == numeric.size()) numeric.push_back(holdsNumbers(table, i));
      text += fmt::format("<{0}{1}>{2}</{0}>", &row == table.data() ? "th" : "td",
                          numeric[i] ? " class=\"number\"" : "", escapeHtml(row[i]));
    }
    text += "</tr>\n";
  }
  return text + "</table>\n";
}

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string csvText(const std::vector<TitledTable>& tables) {
  std::vector<std::string> parts;
  parts.reserve(tables.size());
  for (const TitledTable& table : tables)
    parts.push_back((table.title.empty() ? "" : csvCell(table.title) + "\n") + csvText(table.rows));
  return joined(parts, "\n");
}

std::string markdownText(const std::vector<TitledTable>& tables) {
  std::vector<std::string> parts;
  parts.reserve(tables.size());
  for (const TitledTable& table : tables)
    parts.push_back("### " + markdownCell(table.title) + "\n\n" + markdownText(table.rows));
  return joined(parts, "\n");
}

std::string plainNumber(double value) {
  return std::isnan(value) ? "" : fmt::format("{:.6g}", value);
}

}  // namespace voxelscope
