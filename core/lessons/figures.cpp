#include "core/lessons/figures.hpp"

#include "core/base/text.hpp"

#include <cctype>

namespace voxelscope {
namespace {

std::string inBold(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(trimmed(text))) {
    if (std::ispunct(static_cast<unsigned char>(letter)) != 0) escaped += '\\';
    escaped += letter;
  }
  return "**" + escaped + "**";
}

}  // namespace

FilledText fillIn(std::string_view markdown, const Figures& figures, std::string_view otherwise) {
  FilledText filled;
  while (!markdown.empty()) {
    // Braces in code are the code's own.
    if (const std::string_view ticks = markdown.substr(0, markdown.find_first_not_of('`')); !ticks.empty()) {
      const std::size_t closing = markdown.find(ticks, ticks.size());
      const std::size_t length = (closing == std::string_view::npos ? 0 : closing) + ticks.size();
      filled.markdown += markdown.substr(0, length);
      markdown.remove_prefix(length);
      continue;
    }
    const std::size_t end =
        markdown[0] == '{' ? markdown.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._", 1) : 0;
    if (end < 2 || end >= markdown.size() || markdown[end] != '}') {
      filled.markdown += markdown[0];
      markdown.remove_prefix(1);
      continue;
    }
    const std::string name(markdown.substr(1, end - 1));
    markdown.remove_prefix(end + 1);
    if (figures.tables.contains(name)) {
      filled.markdown += markdownText(figures.tables.at(name));
    } else if (figures.values.contains(name)) {
      filled.markdown += inBold(figures.values.at(name));
    } else {
      filled.markdown += otherwise;
      filled.missing.push_back(name);
    }
  }
  return filled;
}

}  // namespace voxelscope
