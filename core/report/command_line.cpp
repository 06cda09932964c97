#include "core/report/command_line.hpp"

#include "core/base/text.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/text/text_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

std::string shellWord(std::string_view word) {
  constexpr std::string_view kSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string_view::npos) return std::string(word);
  if (printable(word) != word) {
    std::string escaped = "$'";
    for (const unsigned char c : word)
      escaped += kSafe.find(static_cast<char>(c)) != std::string_view::npos
                     ? std::string(1, static_cast<char>(c))
                     : fmt::format("\\x{:02x}", c);
    return escaped + "'";
  }
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

void CommandLine::add(std::string_view flag, const std::string& value) {
  if (value.starts_with('-')) return add(std::string(flag) + "=" + value);
  add(flag);
  add(value);
}

void CommandLine::addImport(const ImportChoices& choices) {
  std::vector<std::string> columns = choices.columns;
  for (std::string& name : columns) std::ranges::replace(name, ',', ' ');
  if (!columns.empty()) add("--columns", joined(columns, ","));
  if (choices.separator != 0) add("--separator", separatorName(choices.separator));
  if (choices.decimal != 0) add("--decimal", choices.decimal == ',' ? "comma" : "point");
  if (choices.skip > 0) add("--skip", std::to_string(choices.skip));
  if (!choices.type.empty()) add("--type", choices.type);
  if (choices.fromDegrees) add("--from-degrees");
  if (!choices.unit.empty()) add("--unit", choices.unit);
  if (!choices.topic.empty()) add("--topic", choices.topic);
  if (!choices.intrinsics.empty()) add("--intrinsics", choices.intrinsics);
  if (choices.depthScale > 0) add("--depth-scale", exactText(choices.depthScale));
  if (choices.surfacePoints > 0) add("--surface-points", std::to_string(choices.surfacePoints));
  if (choices.frame) add("--frame", std::to_string(*choices.frame));
  if (choices.accumulate) add("--accumulate");
  if (choices.accumulate && choices.frames != FrameRange()) add("--frames", frameRangeText(choices.frames));
  if (choices.accumulate && !choices.poses.empty()) add("--poses", choices.poses);
}

std::string CommandLine::text() const {
  return joined(m_words, " ");
}

}  // namespace voxelscope
