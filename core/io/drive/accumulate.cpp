#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/drive/poses.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

void place(RawCloud& cloud, const Pose& pose, std::size_t frame, bool locatesSensor) {
  Buffer<Vec3d> moved(cloud.size());
  parallelForItems(moved.size(), [&](std::size_t i) { moved[i] = pose(cloud.position(i)); });
  cloud.positions = std::move(moved);
  turnNormals(cloud, [&](Vec3d normal) { return pose.rotate(normal); });
  cloud.scans = cloud.scansOf(cloud.size());
  for (Scan& scan : cloud.scans)
    std::tie(scan.sensor, scan.clue) =
        std::pair(pose(scan.sensor), locatesSensor ? SensorClue::Viewpoint : SensorClue::None);
  cloud.viewpoint = pose(cloud.viewpoint);
  cloud.viewRotation = Rotation::ofRows({pose.x, pose.y, pose.z});
  // The map's up is the frames' own only if the poses keep it so.
  if (cloud.up && dot(pose.rotate(directionOf(*cloud.up)), directionOf(*cloud.up)) < 0.7) cloud.up.reset();
  for (Field& field : cloud.fields) {
    if (lowerCase(field.name) == "frame") field.name.insert(0, "input_");
  }
  cloud.fields.push_back({"frame", Buffer<float>(cloud.size(), static_cast<float>(frame))});
}

/// The first frame stands for all, so that a map which cannot fit is refused before it is read.
void requireRoomForMap(const RawCloud& first, std::size_t frames, const std::string& input) {
  const std::size_t bytesPerPoint =
      2 * (sizeof(Vec3d) + sizeof(double) * first.fields.size()) + sizeof(Vec3f);
  const std::string refusal =
      refusalOf([&] { requireRoomForPoints(std::uint64_t{first.size()} * frames, bytesPerPoint); });
  if (!refusal.empty())
    throw Error(
        fmt::format("{}: a map of {} is too large: {}. Take fewer, as with --frames 0:199 or --frames ::20",
                    input, formatCount(frames, "frame"), refusal));
}

}  // namespace

RawCloud accumulate(const Drive& drive, const ReadOptions& options) {
  const DrivePoses poses = requirePoses(drive);
  const std::vector<std::size_t> frames = drive.chosenFrames();
  std::vector<RawCloud> parts;
  std::vector<std::string> failures;
  for (const std::size_t frame : frames) {
    options.task.report("Accumulating", static_cast<double>(parts.size() + failures.size()) /
                                            static_cast<double>(frames.size()));
    RawCloud cloud;
    const std::string failure = refusalOf([&] {
      const Pose pose = poses.at(frame);
      cloud = drive.read(frame, {.task = {options.task.stop, {}}});
      place(cloud, pose, frame, poses.locateSensor);
    });
    if (!failure.empty()) {
      failures.push_back(failure);
      continue;
    }
    if (parts.empty()) requireRoomForMap(cloud, frames.size(), drive.inputs()[0]);
    // Frames mostly have the same things to say.
    if (!parts.empty() && cloud.warnings.size() == parts[0].warnings.size()) cloud.warnings.clear();
    parts.push_back(std::move(cloud));
  }
  if (parts.empty()) throw Error(failures.at(0));

  const StatedCoordinates stated = parts[0].stated;
  const std::string format =
      fmt::format("a map of {}, by {}", formatCount(parts.size(), "frame"), poses.source);
  RawCloud map = mergeClouds(std::move(parts));
  map.stated = stated;
  map.sources.clear();
  for (const std::string& input : drive.inputs())
    map.sources.push_back({.name = input,
                           .format = format,
                           .points = map.sources.empty() ? map.size() : 0,
                           .import = options.import});
  if (!failures.empty())
    map.warnings.push_back(
        fmt::format("The map lacks {}. {}.", formatCount(failures.size(), "frame"), failures[0]));
  return map;
}

}  // namespace voxelscope
