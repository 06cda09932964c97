#include "core/io/text/decimal_marks.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <map>

namespace voxelscope {
namespace {

/// A mark is surely decimal where it cannot be grouping thousands.
class MarkTally {
public:
  void add(std::span<const std::string_view> cells) {
    for (std::size_t column = 0; column < cells.size() && cells.size() > 1; ++column)
      add(cells[column], column);
  }

  bool isSure() const { return m_sureComma || (m_surePoint && !m_withComma.empty()); }

  MarksFound found(char separator) const {
    const bool commas = !m_withComma.empty();
    const bool points = !m_withPoint.empty();
    if (!m_sureComma && (commas ? m_surePoint : m_grouped && (m_surePoint || !points)))
      return {Marks::DecimalPoint};
    if (m_sureComma && !m_surePoint && (points || m_grouped)) return {Marks::DecimalComma, commas};
    // Semicolons suggest a country where 1.234 is a thousand and more.
    if (separator == ';' && !commas && !m_surePoint)
      return {Marks::Either, false, false, inOneColumn(m_withPoint)};
    const bool doubtful = commas && !m_sureComma;
    return {Marks::Either, commas, doubtful, doubtful ? besideBareNumber() : ""};
  }

private:
  void add(std::string_view cell, std::size_t column) {
    const bool asPoint = parseCell(cell, Marks::DecimalPoint).has_value();
    const bool asComma = parseCell(cell, Marks::DecimalComma).has_value();
    if (!asPoint && !asComma) return;
    if (cell.find(',') != std::string_view::npos) m_withComma.try_emplace(column, cell);
    const std::uint64_t whole = parseCount(cell.substr(cell.starts_with('-') ? 1 : 0)).value_or(0);
    if (whole > 0 && whole < 1000) m_bare.try_emplace(column, cell);
    if (cell.find('.') != std::string_view::npos) m_withPoint.try_emplace(column, cell);
    m_sureComma = m_sureComma || !asPoint;
    m_surePoint = m_surePoint || !asComma;
    m_grouped = m_grouped || !parseCell(cell);
  }

  std::string inOneColumn(const std::map<std::size_t, std::string>& marked) const {
    for (const auto& [column, bare] : m_bare) {
      if (marked.contains(column)) return inQuotes(marked.at(column)) + " beside " + inQuotes(bare);
    }
    return {};
  }

  /// Whole numbers in a column of their own, beside three with commas, are an intensity or a point's number.
  std::string besideBareNumber() const {
    if (std::string pair = inOneColumn(m_withComma); !pair.empty()) return pair;
    if (m_bare.empty() || m_withComma.size() >= 3) return {};
    return inQuotes(m_withComma.begin()->second) + " beside " + inQuotes(m_bare.begin()->second);
  }

  /// These hold, for each column, the first cell with each mark and the first whole number under a thousand.
  std::map<std::size_t, std::string> m_withComma;

  std::map<std::size_t, std::string> m_withPoint;
  std::map<std::size_t, std::string> m_bare;

  bool m_sureComma = false;
  bool m_surePoint = false;
  bool m_grouped = false;
};

}  // namespace

MarksFound marksInTable(std::string_view text, std::span<const SampleRow> firstRows,
                        const TextLayout& layout) {
  MarkTally tally;
  for (const SampleRow& row : firstRows) {
    if (!row.comment) tally.add(row.cells);
  }
  if (firstRows.empty() || tally.isSure()) return tally.found(layout.separator);

  // Between commas, only a quoted cell can hold one.
  const char sign = layout.separator == ',' ? '"' : ',';
  const std::string_view rest =
      text.substr(static_cast<std::size_t>(firstRows.back().line.data() - text.data()));
  if (rest.find(sign) == std::string_view::npos) return tally.found(layout.separator);
  try {
    for (TextRows rows = layout.rowsOf(rest); !tally.isSure() && rows.next();) {
      if (!rows.isComment()) tally.add(rows.cells());
    }
  } catch (const Error&) {
    // The rows before the fault decide. The reader will meet it too, and name its line.
  }
  return tally.found(layout.separator);
}

}  // namespace voxelscope
