#include "core/io/text/text_rows.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

constexpr std::size_t kMostLinesInCell = 100;

bool isBlank(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

/// A spreadsheet's errors, colours and quoted names start with # too, and taking them for comments would lose
/// their rows.
bool isCellBeforeNumbers(std::string_view text, bool quoted) {
  const std::string_view cell = text.substr(0, text.find_first_of(quoted ? "\"" : " \t,;|"));
  if (text.find_first_of("0123456789", cell.size()) == std::string_view::npos) return false;
  const bool error =
      cell == "#NV" || ((cell.ends_with('!') || cell.ends_with('?')) && cell.size() > 3 &&
                        std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; }));
  const bool colour = cell.size() == 7 &&
                      cell.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos &&
                      !parseCount(cell.substr(1));
  return quoted || error || colour;
}

/// The length up to the end of a comment's mark; 0 if there is none.
std::size_t commentMark(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t\"");
  const std::string_view text = line.substr(std::min(start, line.size()));
  if (!text.starts_with('#') && !text.starts_with('%') && !text.starts_with("//")) return 0;
  if (text.starts_with("#N/A") || isCellBeforeNumbers(text, start > 0 && line[start - 1] == '"')) return 0;
  return std::min(line.find_first_not_of(text[0], start), line.size());
}

}  // namespace

void TextRows::takeLine(std::size_t from) {
  m_line = m_rest.substr(0, m_rest.find('\n', from));
  m_split = false;
  ++m_taken;
}

bool TextRows::next() {
  while (!m_rest.empty()) {
    if (m_rest.starts_with("\xEF\xBB\xBF")) m_rest.remove_prefix(3);  // Where files were joined.
    takeLine(0);
    m_number = m_taken;
    m_markSize = commentMark(m_line);
    const bool quoted = !isComment() && m_line.find('"') != std::string_view::npos;
    while (quoted && !split()) {
      if (m_line.size() == m_rest.size() || m_taken - m_number > kMostLinesInCell)
        fail("a quote is never closed, so the file may be truncated");
      takeLine(m_line.size() + 1);
    }
    m_rest.remove_prefix(std::min(m_line.size() + 1, m_rest.size()));
    if (!std::ranges::all_of(m_line, [this](char c) {
          return isBlank(c) || c == m_separator || c == ',' || c == ';' || c == '"';
        }))
      return true;
  }
  return false;
}

std::size_t TextRows::closingQuote(std::string_view text) const {
  std::size_t at = 1;
  while ((at = text.find('"', at)) != std::string_view::npos && text.substr(at).starts_with("\"\"")) at += 2;
  return at;
}

bool TextRows::split(bool keepsNotes) {
  m_cells.clear();
  m_split = true;
  const bool blanks = m_separator == ' ';
  const auto separates = [&](char c) { return blanks ? isBlank(c) : c == m_separator; };
  std::string_view text = m_line.substr(m_markSize);
  for (bool more = true; more;) {
    while (!text.empty() && isBlank(text[0]) && (blanks || text[0] != m_separator)) text.remove_prefix(1);
    if (blanks && (text.empty() || (text[0] == '#' && !m_cells.empty() && commentMark(text) > 0))) break;
    const std::size_t closing = text.starts_with('"') ? closingQuote(text) : 0;
    if (closing == std::string_view::npos) return false;
    const auto* end = std::find_if(text.begin() + closing, text.end(), separates);
    if (m_cells.size() < m_commaPairs && closing == 0 && end != text.end())
      end = std::find_if(end + 1, text.end(), separates);
    std::string_view cell = trimmed({text.begin(), end});
    more = end != text.end();
    if (closing > 0 && closing + 1 == cell.size()) {
      cell = trimmed(cell.substr(1, closing - 1));
    } else if (const std::size_t note = blanks || keepsNotes ? std::string_view::npos : cell.find(" # ");
               note != std::string_view::npos) {
      cell = trimmed(cell.substr(0, note));
    }
    m_cells.push_back(cell);
    if (m_cells.size() > kMostColumns) fail("it has more than " + formatCount(kMostColumns, "value"));
    text = {more ? end + 1 : end, text.end()};
  }
  return true;
}

const std::vector<std::string_view>& TextRows::cells() {
  if (!m_split) split();
  return m_cells;
}

const std::vector<std::string_view>& TextRows::wholeCells() {
  split(true);
  m_split = false;
  return m_cells;
}

void TextRows::fail(const std::string& cause) const {
  throw Error("line " + std::to_string(m_number) + ": " + cause);
}

}  // namespace voxelscope
