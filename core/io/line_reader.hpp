#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

/// Splits text into lines of words. Accepts a UTF-8 byte-order mark, LF or CRLF, and skips blank lines.
class LineReader {
public:
  enum class Commas { InWords, Separate };

  explicit LineReader(std::string_view text);

  /// Moves to the next line that has words. Returns false at the end.
  bool next(Commas commas = Commas::InWords);

  /// Passes over so many bytes of rest(), which hold so many lines.
  void skip(std::size_t bytes, std::size_t lines);

  const std::vector<std::string_view>& words() const { return m_words; }
  std::string_view line() const { return m_text; }
  /// Everything after the current line.
  std::string_view rest() const { return m_rest; }

  /// These throw Error naming the line.
  double number(std::size_t word) const;
  std::size_t count(std::size_t word) const;
  [[noreturn]] void fail(const std::string& cause) const;

private:
  std::string_view word(std::size_t index) const;

  std::string_view m_text;
  std::string_view m_rest;
  std::vector<std::string_view> m_words;
  std::size_t m_line = 0;
};

}  // namespace voxelscope
