// The half of boxes.hpp that reads them.

#include "core/base/text.hpp"
#include "core/bev/boxes.hpp"
#include "core/io/json_file.hpp"
#include "core/io/text/number_rows.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using Json = nlohmann::ordered_json;

void requireSize(const ObjectBox& box) {
  const Vec3d size = box.size;
  if (!(std::min({size.x, size.y, size.z}) > 0 && length(size) < 1e5 && length(box.pose.translation) < 1e9 &&
        isFinite(box.pose.x)))
    throw Error("its size must be above 0, and its place and heading finite");
}

/// After the class come truncation, occlusion, alpha, the 2D box, height, width and length, the middle of the
/// bottom face, the turn about the camera's y, and perhaps a score.
ObjectBox kittiBox(const NumberRows::Row& row, const Pose& toMap) {
  const std::vector<double>& v = row.values;
  if (row.name.empty() || (v.size() != 14 && v.size() != 15))
    throw Error(fmt::format("a KITTI label has a class and 14 numbers, or 15 with a score, and this has {}",
                            formatCount(v.size(), "number")));
  Pose pose = Pose::rotation({0, 1, 0}, v[13]).after({{1, 0, 0}, {0, 0, -1}, {0, 1, 0}});
  pose.translation = {v[10], v[11] - v[7] / 2, v[12]};
  return {
      row.name, toMap.after(pose), {v[9], v[8], v[7]}, v.size() > 14 ? std::optional(v[14]) : std::nullopt};
}

std::vector<ObjectBox> kittiBoxes(std::string_view text, const Rig& rig) {
  if (!rig.labelsToLidar)
    throw Error(
        "it is no JSON, and KITTI's labels need a KITTI calibration as the rig, since they are in its "
        "camera's frame");
  std::vector<ObjectBox> boxes;
  for (const NumberRows::Row& row : readNumberRows(text).rows) {
    if (lowerCase(row.name) == "dontcare") continue;
    const std::string failure = refusalOf(
        [&] { requireSize(boxes.emplace_back(kittiBox(row, rig.fromLidar.after(*rig.labelsToLidar)))); });
    if (!failure.empty()) throw Error(fmt::format("line {}: {}", row.line, failure));
  }
  return boxes;
}

/// Under any of these keys, in any case. It is null if there is none.
Json memberOf(const Json& owner, std::initializer_list<std::string_view> keys) {
  if (!owner.is_object()) return {};
  for (const auto& [key, value] : owner.items()) {
    if (std::ranges::count(keys, lowerCase(key)) > 0) return value;
  }
  return {};
}

Vec3d vectorIn(const Json& box, std::initializer_list<std::string_view> keys) {
  const Json value = memberOf(box, keys);
  if (!value.is_array() || value.size() != 3 || !std::ranges::all_of(value, &Json::is_number))
    throw Error("it needs " + inQuotes(*keys.begin()) + " as three numbers");
  return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>()};
}

ObjectBox jsonBox(const Json& entry, const Pose& toMap) {
  const Json label = memberOf(entry, {"label", "class", "name"});
  const Json yaw = memberOf(entry, {"yaw", "heading"});
  const Json score = memberOf(entry, {"score"});
  if (!yaw.is_number()) throw Error("it needs \"yaw\" in radians");
  Pose pose = Pose::rotation({0, 0, 1}, yaw.get<double>());
  pose.translation = vectorIn(entry, {"centre", "center"});
  return {label.is_string() ? label.get<std::string>() : (label.is_number() ? label.dump() : "box"),
          toMap.after(pose), vectorIn(entry, {"size"}),
          score.is_number() ? std::optional(score.get<double>()) : std::nullopt};
}

std::vector<ObjectBox> jsonBoxes(const Json& json, const Rig& rig, const std::optional<Pose>& lidarToEgo) {
  const Json list = json.is_array() ? json : memberOf(json, {"boxes"});
  if (!list.is_array()) throw Error("it has no list of boxes");
  const Json named = memberOf(json, {"frame"});
  const std::string frame = named.is_string() ? lowerCase(named.get<std::string>()) : "lidar";
  if (frame != "lidar" && frame != "ego")
    throw Error("its frame is " + inQuotes(frame) + ", and must be lidar or ego");
  if (frame == "ego" && !lidarToEgo) throw Error("its frame is ego, and the rig has no lidar_to_ego");
  const Pose toMap = rig.fromLidar.after(frame == "ego" ? lidarToEgo.value_or(Pose()).inverse() : Pose());
  std::vector<ObjectBox> boxes;
  for (const Json& entry : list) {
    const std::size_t number = boxes.size() + 1;
    const std::string failure = refusalOf([&] { requireSize(boxes.emplace_back(jsonBox(entry, toMap))); });
    if (!failure.empty()) throw Error(fmt::format("box {}: {}", number, failure));
  }
  return boxes;
}

}  // namespace

std::vector<ObjectBox> parseBoxes(std::string_view bytes, const Rig& rig,
                                  const std::optional<Pose>& lidarToEgo) {
  const Utf8Text decoded(bytes);
  const std::string_view text = trimmed(decoded.view());
  if (text.empty()) return {};  // A detector found nothing.
  const bool json = text.starts_with('{') || text.starts_with('[') || text.starts_with('/');
  std::vector<ObjectBox> boxes =
      json ? jsonBoxes(parseUsersJson(text), rig, lidarToEgo) : kittiBoxes(decoded.view(), rig);
  if (boxes.size() > kMostBoxes) throw Error("it has over " + formatCount(kMostBoxes) + " boxes");
  return boxes;
}

}  // namespace voxelscope
