#include "core/io/text/text_sample.hpp"

#include "core/base/error.hpp"
#include "core/io/text/text_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace voxelscope {
namespace {

constexpr std::size_t kRows = 1000;
constexpr std::size_t kCells = 30'000;
constexpr std::size_t kComments = 100;

bool has(std::string_view cell, char mark) {
  return cell.find(mark) != std::string_view::npos;
}

std::optional<double> parseAnyhow(std::string_view cell, char separator) {
  if (const auto value = parseCell(cell)) return value;
  // Cutting "1,123 200,456" at its commas must not make a number of "123 200".
  if (separator == ',' && !has(cell, ',') && !has(cell, '.')) return std::nullopt;
  if (const auto value = parseCell(cell, Marks::DecimalPoint)) return value;
  return parseCell(cell, Marks::DecimalComma);
}

/// Counts numbers less words, in the rows of the usual width.
std::ptrdiff_t meritOf(const TextSample& sample) {
  std::ptrdiff_t merit = 0;
  for (const SampleRow& row : sample.rows) {
    if (!row.comment && row.cells.size() == sample.width && row.numbers >= 2)
      merit += 100 * static_cast<std::ptrdiff_t>(row.numbers) - static_cast<std::ptrdiff_t>(row.words);
  }
  const auto heads = [&](const SampleRow& row) {
    return row.numbers == 0 && row.cells.size() == sample.width;
  };
  if (merit > 0 && std::ranges::any_of(sample.rows, heads)) merit += 50;
  // With no numbers at all, a header's cells decide.
  const auto header = std::ranges::find(sample.rows, false, &SampleRow::comment);
  return merit == 0 && header != sample.rows.end() && header->cells.size() >= 3 ? 1 : merit;
}

/// Whether blanks group thousands, as in "1 234,5". Cutting at blanks would then make more numbers, and the
/// wrong ones.
bool groupsByBlanks(const TextSample& sample) {
  return std::ranges::any_of(sample.rows, [&](const SampleRow& row) {
    return row.numbers >= 3 && row.cells.size() == sample.width &&
           std::ranges::any_of(row.cells, [&](std::string_view cell) {
             return has(cell, ' ') && parseAnyhow(cell, sample.separator);
           });
  });
}

}  // namespace

TextSample::TextSample(std::string_view text, std::size_t skippedLines, char separatorToTry,
                       std::size_t commaPairs)
    : separator(separatorToTry) {
  std::map<std::size_t, std::size_t> widths;
  std::size_t cells = 0;
  std::size_t comments = 0;
  for (TextRows reader(text, separator, commaPairs);
       rows.size() < kRows && cells < kCells && reader.next();) {
    if (reader.lineNumber() <= skippedLines) continue;
    // Of a long run of comments, the last may be the header.
    comments = reader.isComment() ? comments + 1 : 0;
    if (comments > kComments) rows.pop_back();
    SampleRow& row =
        rows.emplace_back(SampleRow{reader.line(), reader.lineNumber(), reader.isComment(), reader.cells()});
    if (row.comment) continue;
    for (const std::string_view cell : row.cells) {
      const auto value = parseAnyhow(cell, separator);
      row.words += value ? 0 : 1;
      row.numbers +=
          value && (!std::isnan(*value) || cell.size() == 3) ? 1 : 0;  // "nan" is a number's place.
    }
    cells += row.cells.size();
    if (row.numbers >= 2) ++widths[row.cells.size()];
  }
  const auto commonest = std::ranges::max_element(
      widths, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
  if (commonest != widths.end()) width = commonest->first;
}

TextSample TextSample::best(std::string_view text, std::size_t skippedLines) {
  std::optional<TextSample> best;
  std::string failure;
  for (const char separator : {';', '\t', ',', '|', ' ', ':'}) {
    if (separator == ' ' && best && groupsByBlanks(*best)) continue;
    const std::string refusal = refusalOf([&] {
      TextSample tried(text, skippedLines, separator);
      if (!best || meritOf(tried) > meritOf(*best)) best = std::move(tried);
    });
    if (failure.empty()) failure = refusal;
  }
  // A separator that finds a quote left open is likelier than one that finds no numbers.
  if (!best || (best->width < 3 && !failure.empty())) throw Error(failure);
  return *best;
}

}  // namespace voxelscope
