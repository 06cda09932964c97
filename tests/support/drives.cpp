#include "tests/support/drives.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope::test {
namespace {

constexpr Vec3d kLow{-4, -3, -1};
constexpr Vec3d kHigh{6, 3, 2};

}  // namespace

Pose poseAtFrame(double frame) {
  const double yaw = frame * 2 * std::numbers::pi / 180;
  return {{std::cos(yaw), -std::sin(yaw), 0},
          {std::sin(yaw), std::cos(yaw), 0},
          {0, 0, 1},
          {0.3 * frame, 0.05 * frame, 0}};
}

double distanceFromRoom(Vec3d point) {
  const Vec3d inside = lowest(point - kLow, kHigh - point);
  return std::abs(std::min({inside.x, inside.y, inside.z}));
}

Scene sweepOfRoom(std::size_t frame) {
  Scene scene = Scene().addBox(kLow, kHigh, 0.15 - 0.002 * static_cast<double>(frame), -1);
  const Pose toSensor = poseAtFrame(static_cast<double>(frame)).inverse();
  for (Vec3d& point : scene.points) point = toSensor(point);
  for (Vec3d& normal : scene.normals) normal = toSensor.rotate(normal);
  return scene;
}

std::string writeSweeps(const Scratch& scratch, const std::string& folder, std::size_t frames) {
  std::filesystem::create_directories(scratch.path(folder));
  for (std::size_t frame = 0; frame < frames; ++frame) {
    std::string bytes;
    for (const Vec3d point : sweepOfRoom(frame).points) bytes += bytesOf(point.as<float>(), 0.5F);
    scratch.write(fmt::format("{}/{:06}.bin", folder, frame), bytes);
  }
  return scratch.path(folder);
}

std::string poseRow(const Pose& pose) {
  const auto row = [](Vec3d r, double t) { return fmt::format("{} {} {} {}", r.x, r.y, r.z, t); };
  return row(pose.x, pose.translation.x) + " " + row(pose.y, pose.translation.y) + " " +
         row(pose.z, pose.translation.z) + "\n";
}

std::string writePoses(const Scratch& scratch, std::size_t frames) {
  std::string text;
  for (std::size_t frame = 0; frame < frames; ++frame)
    text += poseRow(poseAtFrame(static_cast<double>(frame)));
  return scratch.write("poses.txt", text);
}

testing::AssertionResult isNear(const Pose& found, const Pose& expected, double distance, double degrees) {
  const double moved = length(found.translation - expected.translation);
  // Two rotations that are a small angle apart differ by root 2 times it, over all their entries.
  const double turned =
      std::hypot(length(found.x - expected.x), length(found.y - expected.y), length(found.z - expected.z)) /
      std::numbers::sqrt2 * 180 / std::numbers::pi;
  if (moved <= distance && turned <= degrees) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is off by " << moved << " and " << turned
                                     << " degrees: " << poseRow(found);
}

}  // namespace voxelscope::test
