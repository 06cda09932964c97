#include "core/io/drive/pose_columns.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <numeric>

namespace voxelscope {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kLetters = "xyzw";
constexpr std::size_t kFirstOfTurn = 3;

Words wordsOf(std::string heading) {
  heading.resize(std::min(heading.find('('), heading.size()));
  std::ranges::replace_if(
      heading, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  Words words;
  for (const std::string_view word : split(heading, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool hasAny(const Words& words, std::string_view wanted) {
  const std::vector<std::string_view> all = split(wanted, ' ');
  return std::ranges::find_first_of(words, all) != words.end();
}

struct Meaning {
  /// Within PoseColumns.
  std::size_t place;
  /// Of two headings for one place, the one with less doubt is taken.
  int doubt;
};

std::optional<Meaning> meaningOf(const std::string& heading) {
  Words words = wordsOf(heading);
  // A unit may follow the axis.
  while (!words.empty() && kLetters.find(words.back().back()) == std::string_view::npos) words.pop_back();
  if (words.empty() || hasAny(words, "index idx yaw")) return std::nullopt;
  const std::size_t axis = kLetters.find(words.back().back());
  words.back().pop_back();
  const bool standsAlone = words.back().empty();
  if (standsAlone) words.pop_back();

  if (hasAny(words, "q quat quaternion ori orientation rot rotation") || words == Words{"r"})
    return Meaning{kFirstOfTurn + axis, words.size() == 1 ? 0 : 1};
  if (axis == kFirstOfTurn) return std::nullopt;
  if (words.empty()) return Meaning{axis, 0};
  if (hasAny(words, "t p pos position trans translation")) return Meaning{axis, words.size() == 1 ? 1 : 2};
  const bool isRate = hasAny(words, "v vel velocity a acc accel w gyro linear angular std sigma");
  return isRate ? std::nullopt : std::optional(Meaning{axis, standsAlone ? 3 : 4});
}

std::optional<PoseColumns> namedColumns(const Words& header) {
  std::array<std::vector<std::pair<int, std::size_t>>, 7> candidates;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (const auto meaning = meaningOf(header[i]))
      candidates.at(meaning->place).emplace_back(meaning->doubt, i);
  }
  if (std::ranges::any_of(candidates, [](const auto& found) { return found.empty(); })) return std::nullopt;
  PoseColumns columns{};
  for (std::size_t place = 0; place < columns.size(); ++place) {
    auto& found = candidates.at(place);
    std::ranges::sort(found);
    if (found.size() > 1 && found[0].first == found[1].first)
      throw Error("its columns " + inQuotes(header[found[0].second]) + " and " +
                  inQuotes(header[found[1].second]) + " could be the same part of a pose; rename one");
    columns.at(place) = found[0].second;
  }
  return columns;
}

}  // namespace

std::optional<PoseColumns> poseColumnsOf(const Words& header, std::size_t width) {
  if (const auto named = namedColumns(header)) return named;
  if (width != 7 && width != 8) return std::nullopt;
  PoseColumns inOrder{};
  std::iota(inOrder.begin(), inOrder.end(), width - inOrder.size());
  if (header.size() != width) return inOrder;
  const std::string& first = header[inOrder[kFirstOfTurn]];
  if (first.ends_with('w') || first == "q0")
    throw Error("its quaternion starts with " + inQuotes(first) +
                ", and the order of its parts is not clear; head them qx, qy, qz and qw");
  return inOrder;
}

std::optional<std::size_t> timeColumnOf(const Words& header) {
  // rostopic's first column is when a message arrived.
  auto found =
      std::ranges::find_if(header, [](const std::string& name) { return name.ends_with("header.stamp"); });
  if (found == header.end())
    found = std::ranges::find_if(header, [](const std::string& name) {
      return name == "t" || hasAny(wordsOf(name), "time timestamp stamp");
    });
  return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
}

}  // namespace voxelscope
