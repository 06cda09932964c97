#include "core/io/text/plain_rows.hpp"

#include "core/base/parallel.hpp"

#include <fast_float/fast_float.h>

#include <atomic>

namespace voxelscope {
namespace {

constexpr std::size_t kBlockBytes = 1U << 16U;
constexpr std::size_t kBlocksPerReport = 1024;

/// Returns where the next line starts, or null if this one is not plain.
const char* readRow(const char* at, const char* end, const PlainRows::Form& form, std::size_t row,
                    CloudBuilder& builder) {
  const fast_float::parse_options options(fast_float::chars_format::general, form.decimal);
  const char separator = form.separator == ' ' ? '\n' : form.separator;
  const auto skipBlanks = [&] {
    const char* from = at;
    while (at != end && (*at == ' ' || *at == '\r' || *at == '\t') && *at != separator) ++at;
    return at != from;
  };
  for (std::size_t column = 0; column < form.columns; ++column) {
    const bool blanks = skipBlanks();
    if (column > 0 && (form.separator == ' ' ? !blanks : at == end || *at++ != separator)) return nullptr;
    skipBlanks();
    double value = 0;
    const auto parsed = fast_float::from_chars_advanced(at, end, value, options);
    if (parsed.ec != std::errc() || parsed.ptr[-1] == ',') return nullptr;
    builder.set(column, row, value);
    at = parsed.ptr;
  }
  skipBlanks();
  if (at == end) return at;
  return *at == '\n' ? at + 1 : nullptr;
}

}  // namespace

PlainRows::PlainRows(std::string_view text, const Task& task)
    : m_text(text.substr(0, text.find_last_not_of(" \t\r\n") + 1)), m_task(task) {
  for (std::size_t start = 0; start < m_text.size();
       start = std::min(m_text.find('\n', start + kBlockBytes), m_text.size() - 1) + 1)
    m_blocks.push_back({start, 0});
  m_blocks.push_back({m_text.size(), 0});
  parallelFor(m_blocks.size() - 1, [&](std::size_t block) {
    task.throwIfCancelled();
    // The last line needs no break, so the last byte is left out and stands for one.
    const std::string_view lines = textOf(block);
    std::uint32_t breaks = 1;
    for (const char c : lines.substr(0, lines.size() - 1)) breaks += c == '\n' ? 1 : 0;
    m_blocks[block + 1].firstRow = breaks;
  });
  for (std::size_t block = 1; block < m_blocks.size(); ++block)
    m_blocks[block].firstRow += m_blocks[block - 1].firstRow;
}

std::string_view PlainRows::textOf(std::size_t block) const {
  return m_text.substr(m_blocks[block].start, m_blocks[block + 1].start - m_blocks[block].start);
}

std::optional<std::size_t> PlainRows::read(std::size_t rows, const Form& form, CloudBuilder& builder) const {
  if (rows == 0 || rows > count()) return std::nullopt;
  const auto blocks = static_cast<std::size_t>(
      std::ranges::lower_bound(m_blocks, rows, {}, &Block::firstRow) - m_blocks.begin());
  std::atomic<bool> plain = true;
  std::size_t taken = 0;
  const auto readBlock = [&](std::size_t block) {
    const std::string_view lines = textOf(block);
    const std::size_t last = std::min(rows, m_blocks[block + 1].firstRow);
    const char* at = lines.data();
    for (std::size_t row = m_blocks[block].firstRow; row < last && at != nullptr; ++row)
      at = readRow(at, lines.data() + lines.size(), form, row, builder);
    if (at == nullptr) plain = false;
    if (at != nullptr && last == rows) taken = static_cast<std::size_t>(at - m_text.data());
  };
  for (std::size_t first = 0; first < blocks && plain; first += kBlocksPerReport) {
    m_task.report("Reading", static_cast<double>(first) / static_cast<double>(blocks));
    parallelFor(std::min(kBlocksPerReport, blocks - first), [&](std::size_t i) {
      if (plain) readBlock(first + i);
    });
  }
  return plain ? std::optional(taken) : std::nullopt;
}

}  // namespace voxelscope
