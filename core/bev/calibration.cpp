#include "core/bev/calibration.hpp"

#include "core/base/text.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/open_cloud.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace voxelscope {
namespace {

using Entries = std::map<std::string, std::vector<double>>;

std::optional<std::vector<double>> entryOf(const Entries& entries, std::initializer_list<const char*> names,
                                           std::size_t size) {
  for (const char* name : names) {
    const auto found = entries.find(name);
    if (found == entries.end()) continue;
    if (found->second.size() != size)
      throw Error(
          fmt::format("{} has {}, and needs {}", name, formatCount(found->second.size(), "number"), size));
    return found->second;
  }
  return std::nullopt;
}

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

void requireRigid(const Pose& pose, const std::string& what) {
  constexpr double kTolerance = 2e-3;  // Three decimals are enough.
  const Pose product = pose.after(pose.transposed());
  const double stray = std::max({length(product.x - Vec3d{1, 0, 0}), length(product.y - Vec3d{0, 1, 0}),
                                 length(product.z - Vec3d{0, 0, 1})});
  if (!isFinite(pose.x + pose.y + pose.z + pose.translation))
    throw Error(what + " is not a rigid pose: it has a value that is not finite");
  if (stray > 2 * kTolerance)
    throw Error(fmt::format(
        "{} is not a rigid pose: it scales or shears (its rows are {:.2g} from orthonormal)", what, stray));
  if (pose.determinant() < 0)
    throw Error(what + " is not a rigid pose: it mirrors (its determinant is negative)");
}

Lens lensOf(const std::vector<double>& m, const std::string& what) {
  const bool finite = std::ranges::all_of(m, [](double value) { return std::isfinite(value); });
  if (!finite || !(m[0] > 0 && m[4] > 0) || m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    throw Error(what +
                " is not a camera matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0");
  return {m[0], m[4], m[2], m[5], m[1]};
}

Pose poseOf(const std::vector<double>& m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[3], m[7], m[11]}};
}

Rig parseKittiCalibration(std::string_view text, const std::string& path) {
  if (text.find('\0') != std::string_view::npos || text.find("P2") == std::string_view::npos)
    throw Error(
        "it is not a rig (JSON), a KITTI calibration (with P2 and Tr_velo_to_cam) or a point cloud (" +
        joined(cloudExtensions(), ", ") + ")");
  Entries entries;
  for (LineReader lines(text); lines.next();) {
    std::string key(lines.words()[0]);
    if (key.ends_with(':')) key.pop_back();
    if (!key.starts_with('P') && !key.starts_with('R') && !key.starts_with('T')) continue;
    for (std::size_t i = 1; i < lines.words().size(); ++i) entries[key].push_back(lines.number(i));
  }
  const auto p = entryOf(entries, {"P2"}, 12);
  const auto toCamera = entryOf(entries, {"Tr_velo_to_cam", "Tr_velo_cam", "Tr"}, 12);
  if (!p || !toCamera) throw Error(std::string("it has no ") + (p ? "Tr_velo_to_cam" : "P2"));
  Pose pose = poseOf(*toCamera);
  requireRigid(pose, "Tr_velo_to_cam");
  if (const auto r = entryOf(entries, {"R0_rect", "R_rect"}, 9)) {
    const Pose rectification{
        {r->at(0), r->at(1), r->at(2)}, {r->at(3), r->at(4), r->at(5)}, {r->at(6), r->at(7), r->at(8)}};
    requireRigid(rectification, "R0_rect");
    pose = rectification.after(pose);
  }

  // The fourth column of P2 holds this camera's offset from the reference camera.
  const Pose k = poseOf(*p);
  const Lens lens = lensOf({k.x.x, k.x.y, k.x.z, k.y.x, k.y.y, k.y.z, k.z.x, k.z.y, k.z.z}, "the left of P2");
  pose.translation = pose.translation - k.inverse().translation;
  return {
      .name = path,
      .cameras = {{"image_2", {0, 0, lens, pose.inverse()}, fileBeside(path, "image_2", {".png", ".jpg"})}},
      .sweepPath = fileBeside(path, "velodyne", {".bin"})};
}

}  // namespace voxelscope
