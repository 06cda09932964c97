#include "core/bev/calibration.hpp"

#include "core/base/text.hpp"
#include "core/io/camera_file.hpp"
#include "core/io/drive/kitti_layout.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/pose_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

/// KITTI keeps each kind of file in a folder of its own, under one name. The first is named if none exists.
std::string fileBeside(const std::string& calibration, const char* folder,
                       std::initializer_list<const char*> extensions) {
  const std::filesystem::path path(calibration);
  std::vector<std::filesystem::path> places;
  for (const auto& parent : {path.parent_path() / ".." / folder, path.parent_path()}) {
    for (const char* extension : extensions)
      places.push_back((parent / path.filename()).replace_extension(extension).lexically_normal());
  }
  // The odometry set has one calibration for a folder of frames.
  places.push_back(path.parent_path() / folder / (std::string("000000") + *extensions.begin()));
  std::error_code unreadable;
  const auto found = std::ranges::find_if(
      places, [&](const auto& place) { return std::filesystem::exists(place, unreadable); });
  return found != places.end() ? *found : places.front();
}

}  // namespace

Rig parseKittiCalibration(std::string_view text, const std::string& path) {
  const bool raw = text.find("P_rect_02") != std::string_view::npos;
  if (text.find('\0') != std::string_view::npos || (!raw && text.find("P2") == std::string_view::npos))
    throw Error(
        "it is not a rig (JSON), a KITTI calibration (with P2 and Tr_velo_to_cam) or a point cloud (" +
        joined(cloudExtensions(), ", ") + ")");
  const KittiCalibration rows(text);
  const auto p = rows.find({"P2", "P_rect_02"}, 12);
  const std::optional<Pose> toCamera =
      raw ? readKittiTransform(std::filesystem::path(path).replace_filename("calib_velo_to_cam.txt"))
          : rows.transform();
  if (!p || !toCamera) throw Error(std::string("it has no ") + (p ? "Tr_velo_to_cam" : "P2"));
  Pose pose = *toCamera;
  if (const auto r = rows.find({"R0_rect", "R_rect", "R_rect_00"}, 9)) {
    const Pose rectification{
        {r->at(0), r->at(1), r->at(2)}, {r->at(3), r->at(4), r->at(5)}, {r->at(6), r->at(7), r->at(8)}};
    requireRigid(rectification, "R0_rect");
    pose = rectification.after(pose);
  }

  const Pose labelsToLidar = pose.inverse();
  // The fourth column of P2 holds this camera's offset from the reference camera.
  const Pose k = poseOf(*p);
  const Lens lens = lensOf({k.x.x, k.x.y, k.x.z, k.y.x, k.y.y, k.y.z, k.z.x, k.z.y, k.z.z}, "the left of P2");
  pose.translation = pose.translation - k.inverse().translation;
  return {
      .name = path,
      .cameras = {{"image_2", {0, 0, lens, pose.inverse()}, fileBeside(path, "image_2", {".png", ".jpg"})}},
      .sweepPath = fileBeside(path, "velodyne", {".bin"}),
      .labelsToLidar = labelsToLidar};
}

}  // namespace voxelscope
