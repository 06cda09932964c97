#include "core/lessons/folds.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {

std::string withFoldsAsLinks(std::string_view markdown, const std::set<int>& open) {
  constexpr std::string_view kStart = "<details>";
  constexpr std::string_view kEnd = "</details>";
  constexpr std::string_view kSummary = "<summary>";
  constexpr std::string_view kSummaryEnd = "</summary>";
  const std::string lowered = lowerCase(markdown);
  std::string text;
  std::size_t done = 0;
  for (int number = 0;; ++number) {
    const std::size_t start = lowered.find(kStart, done);
    const std::size_t end = lowered.find(kEnd, start);
    if (end == std::string::npos) return text.append(markdown.substr(done));
    const std::string_view inside = std::string_view(lowered).substr(0, end);
    const std::size_t summary = inside.find(kSummary, start);
    const std::size_t summaryEnd = inside.find(kSummaryEnd, summary);
    const bool titled = summaryEnd != std::string::npos;
    const std::size_t body = titled ? summaryEnd + kSummaryEnd.size() : start + kStart.size();
    std::string title(
        titled ? trimmed(markdown.substr(summary + kSummary.size(), summaryEnd - summary - kSummary.size()))
               : "Answer");
    std::erase_if(title, [](char letter) { return letter == '[' || letter == ']'; });
    text += fmt::format("{}\n\n[{} {}]({}{})\n\n{}\n\n", markdown.substr(done, start - done),
                        open.contains(number) ? "▾" : "▸", title, kFoldScheme, number,
                        open.contains(number) ? trimmed(markdown.substr(body, end - body)) : "");
    done = end + kEnd.size();
  }
}

std::string foldOf(const std::string& summary, const std::string& markdown) {
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n\n</details>\n", summary, markdown);
}

}  // namespace voxelscope
