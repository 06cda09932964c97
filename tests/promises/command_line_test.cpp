// The flags and JSON keys that users' scripts rely on.

#include "core/base/text.hpp"
#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

std::vector<Words> linesOf(const std::string& name) {
  const std::string text = readFile(fixturePath("../promises/" + name));
  std::vector<Words> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const auto words = split(line, ' ');
    lines.emplace_back(words.begin(), words.end());
  }
  return lines;
}

TEST(Promises, EveryFlagIsStillTaken) {
  const std::vector<Words> lines = linesOf("flags.txt");
  ASSERT_GT(lines.size(), 30);
  for (Words flags : lines) {
    Words command{builtProgram("voxelscope-cli"), "--help"};
    while (!flags[0].starts_with('-')) {
      command.insert(command.end() - 1, flags[0]);
      flags.erase(flags.begin());
    }
    const std::string help = runProgram(command).out;
    for (const std::string& flag : flags)
      EXPECT_THAT(help, testing::ContainsRegex("\n  (-.,)?" + flag + "[ ,\n]")) << command[1];
  }
}

/// Each as its parent's path, a space and its own name.
void addKeys(const json& value, const std::string& path, std::set<std::string>& keys) {
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    if (value.is_object()) keys.insert((path.empty() ? "." : path) + " " + item.key());
    addKeys(item.value(), path + (value.is_array() ? "[]" : "." + item.key()), keys);
  }
}

TEST(Promises, EveryJsonKeyIsStillGiven) {
  const Scratch scratch;
  std::set<std::string> keys;
  std::string command;
  int checked = 0;
  for (Words words : linesOf("json-keys.txt")) {
    if (words[0] == "$") {
      command = joined(words, " ");
      words[0] = builtProgram("voxelscope-cli");
      words.insert(words.begin(), {"env", "--chdir", scratch.path("")});
      words.emplace_back("--json");
      keys.clear();
      addKeys(json::parse(runProgram(words).out), "", keys);
      continue;
    }
    for (std::size_t i = 1; i < words.size(); ++i, ++checked)
      EXPECT_TRUE(keys.contains(words[0] + " " + words[i]))
          << words[0] << " " << words[i] << " of " << command;
  }
  EXPECT_GT(checked, 500);
}

}  // namespace
}  // namespace voxelscope::test
