#include "core/io/drive/kitti_layout.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/pose_values.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numbers>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::string nameOf(const fs::path& folder) {
  std::error_code unreadable;
  return fs::canonical(folder, unreadable).filename();
}

std::optional<KittiDrive> driveAt(const fs::path& root) {
  const auto at = [&](const fs::path& part) { return (root / part).lexically_normal().string(); };
  if (isFolder(at("velodyne_points/data")))
    return KittiDrive{at("velodyne_points/data"), at("image_02/data"), at("../calib_cam_to_cam.txt"),
                      at("oxts/data")};
  if (!isFolder(at("velodyne"))) return std::nullopt;
  // SemanticKITTI keeps its own poses in the sequence's folder.
  return KittiDrive{at("velodyne"), at("image_2"), isFolder(at("calib")) ? at("calib") : at("calib.txt"),
                    isThere(at("poses.txt")) ? at("poses.txt") : at("../../poses/" + nameOf(root) + ".txt"),
                    at("times.txt")};
}

/// Goes only into folders with the names that KITTI's archives have.
void findDrivesBelow(const fs::path& folder, int depth, std::vector<std::string>& roots) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    const bool known = name == "dataset" || name == "sequences" || name == "training" || name == "testing" ||
                       name.starts_with("2011_") || (name.size() == 2 && parseCount(name));
    if (!known || !entry.is_directory(unreadable)) continue;
    if (driveAt(entry.path())) {
      roots.push_back(entry.path());
    } else if (depth > 1) {
      findDrivesBelow(entry.path(), depth - 1, roots);
    }
  }
}

template <class Parse>
auto readNamingFile(const std::string& path, const Parse& parse) {
  try {
    return parse(Utf8Text(MappedFile(path).bytes()).view());
  } catch (const Error& failure) {
    throw Error(path + ": " + failure.what());
  }
}

/// Latitude, longitude and height, and then roll, pitch and yaw in radians.
std::array<double, 6> oxtsReading(const KittiDrive& drive, const std::string& sweep) {
  return readNamingFile(drive.poses / fs::path(sweep).filename().replace_extension(".txt"),
                        [](std::string_view text) {
                          LineReader line(text);
                          line.next();
                          std::array<double, 6> values{};
                          for (std::size_t i = 0; i < values.size(); ++i) values.at(i) = line.number(i);
                          return values;
                        });
}

/// On a Mercator map that is true to scale at one latitude, as KITTI's development kit has it.
Pose imuOnMap(const std::array<double, 6>& reading, double trueLatitude) {
  constexpr double kEarthRadius = 6'378'137;
  constexpr double kDegree = std::numbers::pi / 180;
  const auto [latitude, longitude, height, roll, pitch, yaw] = reading;
  const double radius = kEarthRadius * std::cos(trueLatitude * kDegree);
  Pose pose = Pose::rotation({0, 0, 1}, yaw)
                  .after(Pose::rotation({0, 1, 0}, pitch))
                  .after(Pose::rotation({1, 0, 0}, roll));
  pose.translation = {radius * longitude * kDegree, radius * std::atanh(std::sin(latitude * kDegree)),
                      height};
  return pose;
}

}  // namespace

std::optional<KittiDrive> findKittiDrive(const std::string& folder) {
  const fs::path given(folder);
  const std::string name = nameOf(given);
  // A link or a copy may have such a name with no drive around it.
  for (const auto& [own, up] : {std::pair("velodyne", ".."), {"velodyne_points", ".."}, {"data", "../.."}}) {
    auto drive = name == own ? driveAt(given / up) : std::nullopt;
    std::error_code unreadable;
    if (drive && (name == "velodyne_points" || fs::equivalent(drive->sweeps, given, unreadable)))
      return drive;
  }
  std::vector<std::string> files;
  if (!refusalOf([&] { files = filesIn(folder); }).empty()) return std::nullopt;
  const auto isSweep = [](const std::string& file) {
    return hasExtension(file, ".bin") || hasExtension(file, ".pcd");
  };
  if (std::ranges::count_if(files, isSweep) > 1) return std::nullopt;
  if (auto drive = driveAt(given)) return drive;

  std::vector<std::string> roots;
  findDrivesBelow(given, 3, roots);
  if (roots.size() > 1)
    throw Error(fmt::format("it holds {} of KITTI's drives; open one of them, such as {}", roots.size(),
                            std::ranges::min(roots)));
  return roots.empty() ? std::nullopt : driveAt(roots[0]);
}

KittiCalibration::KittiCalibration(std::string_view text) {
  for (LineReader lines(text); lines.next();) {
    std::string label(lines.words()[0]);
    if (label.ends_with(':')) label.pop_back();
    if (!label.starts_with('P') && !label.starts_with('R') && !label.starts_with('T')) continue;
    for (std::size_t i = 1; i < lines.words().size(); ++i) m_rows[label].push_back(lines.number(i));
  }
}

std::optional<std::vector<double>> KittiCalibration::find(std::initializer_list<const char*> labels,
                                                          std::size_t size) const {
  for (const char* label : labels) {
    const auto found = m_rows.find(label);
    if (found == m_rows.end()) continue;
    if (found->second.size() != size)
      throw Error(
          fmt::format("{} has {}, and needs {}", label, formatCount(found->second.size(), "number"), size));
    return found->second;
  }
  return std::nullopt;
}

std::optional<Pose> KittiCalibration::transform() const {
  if (const auto matrix = find({"Tr_velo_to_cam", "Tr_velo_cam", "Tr"}, 12)) {
    requireRigid(poseOf(*matrix), "Tr_velo_to_cam");
    return poseOf(*matrix);
  }
  const auto r = find({"R"}, 9);
  const auto t = find({"T"}, 3);
  if (!r || !t) return std::nullopt;
  const Pose pose{{r->at(0), r->at(1), r->at(2)},
                  {r->at(3), r->at(4), r->at(5)},
                  {r->at(6), r->at(7), r->at(8)},
                  {t->at(0), t->at(1), t->at(2)}};
  requireRigid(pose, "R");
  return pose;
}

Pose readKittiTransform(const std::string& path) {
  return readNamingFile(path, [](std::string_view text) {
    const std::optional<Pose> pose = KittiCalibration(text).transform();
    if (!pose)
      throw Error(
          "it has no Tr, and no R and T. The odometry set's Tr is in its download of calibration files");
    return *pose;
  });
}

Pose kittiRawPose(const KittiDrive& drive, const std::string& sweep, const std::string& firstSweep) {
  const Pose imuToLidar =
      readKittiTransform(fs::path(drive.calibration).replace_filename("calib_imu_to_velo.txt"));
  const std::array<double, 6> first = oxtsReading(drive, firstSweep);
  const Pose moved = imuOnMap(first, first[0]).inverse().after(imuOnMap(oxtsReading(drive, sweep), first[0]));
  requireRigid(moved, "the GPS reading of " + sweep);
  return imuToLidar.after(moved).after(imuToLidar.inverse());
}

}  // namespace voxelscope
