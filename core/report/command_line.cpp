#include "core/report/command_line.hpp"

#include "core/base/text.hpp"

namespace voxelscope {

std::string shellWord(std::string_view word) {
  constexpr std::string_view kSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

void CommandLine::add(std::string_view flag, const std::string& value) {
  if (value.starts_with('-')) return add(std::string(flag) + "=" + value);
  add(flag);
  add(value);
}

std::string CommandLine::text() const {
  return joined(m_words, " ");
}

}  // namespace voxelscope
