#include "core/io/text/number_rows.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/text/text_layout.hpp"
#include "core/io/text/utf8_text.hpp"

#include <algorithm>
#include <cmath>

namespace voxelscope {

NumberRows readNumberRows(std::string_view bytes) {
  constexpr std::size_t kLongest = 500'000'000;
  if (bytes.size() > kLongest) throw Error("it is over the limit of " + formatBytes(kLongest));
  std::string text(Utf8Text(bytes).view());
  std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
  TextLayout layout;
  if (!refusalOf([&] { layout = layoutOf(text, TextKind::Any, {.columns = {"x", "y", "z"}}); }).empty())
    throw Error("it is no table of numbers");
  if (!layout.columns.doubt.empty()) throw Error(layout.columns.doubt + "; save it with decimal points");

  NumberRows table;
  std::ranges::transform(layout.header, std::back_inserter(table.header), lowerCase);
  bool named = false;
  std::string firstName;
  for (TextRows rows = layout.rowsOf(text); rows.next();) {
    // The last comment before the numbers may name them, as in TUM's and EuRoC's files.
    if (rows.isComment() && layout.header.empty() && table.rows.empty() && rows.cells().size() > 2) {
      table.header.clear();
      std::ranges::transform(rows.cells(), std::back_inserter(table.header), lowerCase);
    }
    if (rows.lineNumber() < layout.firstLine || rows.isComment() || rows.line() == layout.headerLine)
      continue;
    std::vector<std::string_view> cells = rows.cells();
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    const auto isNumber = [&](std::string_view cell) { return parseCell(cell, layout.marks).has_value(); };
    if (cells.size() < 2 || std::ranges::none_of(cells, isNumber)) continue;
    // Under a header may come a row of units, with a dash for each column that has none.
    const auto isValue = [&](std::string_view cell) {
      return !std::isnan(parseCell(cell, layout.marks).value_or(NAN));
    };
    if (rows.lineNumber() == layout.firstLine && !layout.header.empty() &&
        std::ranges::count(cells, "-") > 0 && std::ranges::none_of(cells, isValue))
      continue;
    if (table.rows.empty()) named = !isNumber(cells[0]) || layout.hasIndex;
    if (table.rows.empty())
      firstName = "line " + std::to_string(rows.lineNumber()) + ": " + inQuotes(cells[0]);
    if (named && !layout.hasIndex && isNumber(cells[0])) throw Error(firstName + " is not a number");
    std::vector<double>& values =
        table.rows.emplace_back(NumberRows::Row{rows.lineNumber(), {}, std::string(named ? cells[0] : "")})
            .values;
    for (std::size_t i = named ? 1 : 0; i < cells.size(); ++i) {
      const auto value = parseCell(cells[i], layout.marks);
      // A named column may hold words, as a frame's name does.
      const bool isText = table.header.size() == cells.size() &&
                          (table.rows.size() == 1 || (values.size() < table.rows[0].values.size() &&
                                                      std::isnan(table.rows[0].values[values.size()])));
      if (!value && !isText) rows.fail(inQuotes(cells[i]) + " is not a number");
      values.push_back(value.value_or(NAN));
    }
  }
  if (named && !table.header.empty()) table.header.erase(table.header.begin());
  if (table.rows.empty()) throw Error("it has no rows of numbers");
  return table;
}

}  // namespace voxelscope
