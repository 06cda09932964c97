#include "core/io/line_reader.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/text/cell_number.hpp"

#include <algorithm>

namespace voxelscope {

LineReader::LineReader(std::string_view text) : m_rest(text) {
  if (m_rest.starts_with("\xFF\xFE") || m_rest.starts_with("\xFE\xFF")) {
    throw Error("the text is UTF-16; save it as UTF-8");
  }
  if (m_rest.starts_with("\xEF\xBB\xBF")) m_rest.remove_prefix(3);
}

bool LineReader::next(Commas commas) {
  const auto separates = [commas](char c) {
    return static_cast<unsigned char>(c) <= ' ' || (c == ',' && commas == Commas::Separate);
  };
  m_words.clear();
  while (m_words.empty() && !m_rest.empty()) {
    const std::string_view line = m_text = m_rest.substr(0, m_rest.find('\n'));
    m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
    ++m_line;
    for (const auto* start = std::find_if_not(line.begin(), line.end(), separates); start != line.end();) {
      const auto* end = std::find_if(start, line.end(), separates);
      m_words.emplace_back(start, static_cast<std::size_t>(end - start));
      start = std::find_if_not(end, line.end(), separates);
    }
  }
  return !m_words.empty();
}

void LineReader::skip(std::size_t bytes, std::size_t lines) {
  // What is left of the last line is blank.
  if (bytes > 0 && m_rest[bytes - 1] != '\n')
    bytes = std::min(m_rest.find('\n', bytes), m_rest.size() - 1) + 1;
  m_rest.remove_prefix(bytes);
  m_line += lines;
}

std::string_view LineReader::word(std::size_t index) const {
  if (index >= m_words.size()) fail("a value is missing");
  return m_words[index];
}

double LineReader::number(std::size_t word) const {
  // A lone sign is what is left of a number where the file was cut.
  const auto value = this->word(word) == "-" ? std::nullopt : parseCell(m_words[word]);
  if (!value) fail(inQuotes(m_words[word]) + " is not a number");
  return *value;
}

std::size_t LineReader::count(std::size_t word) const {
  const auto value = parseCount(this->word(word));
  if (!value) fail(inQuotes(m_words[word]) + " is not a count");
  return *value;
}

void LineReader::fail(const std::string& cause) const {
  throw Error("line " + std::to_string(m_line) + ": " + cause);
}

}  // namespace voxelscope
