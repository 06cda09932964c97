#include "core/normals/report/info.hpp"

#include "core/io/drive/drive.hpp"
#include "core/io/folder.hpp"
#include "core/io/read_input.hpp"
#include "core/io/recording/topics.hpp"
#include "core/normals/report/tables.hpp"

#include <fmt/core.h>

namespace voxelscope {

InputInfo openInfo(const std::vector<std::string>& names, ImportChoices import) {
  InputInfo info;
  bool hasCloud = true;
  for (const std::string& name : names) {
    if (!isRecording(name)) continue;
    RecordingPtr recording;
    namingInput(name, [&] { recording = openRecording(name); });
    std::ranges::copy(recording->topics(), std::back_inserter(info.topics));
    info.recordings.push_back(name + " (" + recording->format() + ")");
    // Listing the topics is how a user finds out which to choose.
    const std::string doubt = refusalOf([&] { chooseTopic(FrameKind::Clouds, *recording, import.topic); });
    if (doubt.empty() || recording->topics().empty() || !import.topic.empty() || import.frame ||
        import.accumulate)
      continue;
    hasCloud = false;
    info.warnings.push_back(fmt::format("{}: {}.", name, doubt));
    for (const std::string& warning : recording->warnings()) {
      if (doubt.find(warning) == std::string::npos)
        info.warnings.push_back(fmt::format("{}: {}.", name, warning));
    }
  }
  if (!hasCloud) return info;
  if (names.size() == 1 && isFolder(names[0]) && !import.accumulate) import.frame = import.frame.value_or(0);
  info.warnings = info.input.emplace(openInput(names, {.task = {}, .import = import})).cloud->warnings;
  return info;
}

std::string infoText(const InputInfo& info) {
  std::string text;
  for (const std::string& recording : info.recordings)
    text += labelledLine(text.empty() ? "Input" : "", printable(recording));
  if (info.input) text = infoText(*info.input);
  if (info.topics.empty()) return text;
  Table table{{"topic", "type", "frames"}};
  for (const Topic& topic : info.topics)
    table.push_back({printable(topic.name), printable(topic.type), formatCount(topic.messages)});
  return text + "\n" + plainText(table);
}

}  // namespace voxelscope
