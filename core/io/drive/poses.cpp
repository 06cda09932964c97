#include "core/io/drive/poses.hpp"

#include "core/base/text.hpp"
#include "core/io/drive/trajectory.hpp"
#include "core/io/folder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/read_input.hpp"
#include "core/io/recording/messages.hpp"
#include "core/io/recording/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::pair<MessageHeader, Moment> headerAt(const Drive& drive, std::size_t frame) {
  const Drive::Part& part = drive.partOf(frame);
  const Message message = part.recording->read(*part.topic, frame - part.firstFrame);
  const MessageHeader header = headerOf(message);
  return {header, {message.logged, header.stamp}};
}

/// When each frame was taken, in seconds. It gives NaN where that is not known.
std::function<double(std::size_t)> clockOf(const Drive& drive) {
  std::vector<double> listed;
  if (const auto& kitti = drive.partOf(0).kitti;
      kitti && drive.inputs().size() == 1 && isThere(kitti->times)) {
    namingInput(kitti->times, [&] {
      const MappedFile file(kitti->times);
      for (LineReader lines(file.bytes()); lines.next();) listed.push_back(lines.number(0));
    });
  }
  return [&drive, listed](std::size_t frame) -> double {
    constexpr double kEarliestStamp = 1e8;
    if (drive.partOf(frame).recording) return static_cast<double>(headerAt(drive, frame).first.stamp) / 1e9;
    const double number = numberInName(drive.pathOf(frame)).value_or(NAN);
    if (number >= 0 && number < static_cast<double>(listed.size()))
      return listed[static_cast<std::size_t>(number)];
    return number > kEarliestStamp || number != std::floor(number) ? asSeconds(number) : NAN;
  };
}

/// A car goes forward, which is z for a camera and x for a LiDAR. It turns about y for a camera, and z for a
/// LiDAR. Nothing if it hardly does either.
std::optional<bool> areOfCamera(const std::vector<Pose>& poses) {
  double alongZ = 0;
  double across = 0;
  double aboutY = 0;
  double aboutZ = 0;
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const Pose step = poses[i - 1].inverse().after(poses[i]);
    alongZ += std::abs(step.translation.z);
    across += std::hypot(step.translation.x, step.translation.y);
    aboutY += std::abs(step.x.z);
    aboutZ += std::abs(step.y.x);
  }
  if (alongZ + across > 0.5) return alongZ > 2 * across;
  return aboutY + aboutZ > 0.02 ? std::optional(aboutY > aboutZ) : std::nullopt;
}

/// KITTI's poses are those of a camera, and programs that imitate the format give the LiDAR's. Returns a
/// phrase on what was done.
std::string bringToLidar(Trajectory& trajectory, const std::string& path, const Drive& drive) {
  const Drive::Part& part = drive.partOf(0);
  const fs::path sweeps = fs::path(drive.pathOf(0)).parent_path();
  std::vector<fs::path> places{fs::path(path).replace_filename("calib.txt")};
  if (!part.recording)
    places.insert(places.begin(), {sweeps / "calib.txt", (sweeps / ".." / "calib.txt").lexically_normal()});
  const auto calibration = std::ranges::find_if(places, isThere);
  const bool found = calibration != places.end();
  std::error_code missing;
  const bool isKittis = part.kitti && fs::equivalent(part.kitti->poses, path, missing);
  if (!(isKittis && found) && !areOfCamera(trajectory.poses).value_or(found)) return {};
  if (!found && hasExtension(drive.pathOf(0), ".bin"))
    throw Error(path +
                ": its poses move along z, as those of KITTI's camera do. Put the sequence's calib.txt "
                "beside it, whose Tr leads to the LiDAR");
  if (!found) return {};
  const Pose toCamera = readKittiTransform(*calibration);
  for (Pose& pose : trajectory.poses) pose = toCamera.inverse().after(pose).after(toCamera);
  return ", brought from the camera to the LiDAR by " + calibration->string();
}

std::optional<double> lastNumberInName(const std::string& path) {
  const std::string stem = frameStem(path);
  return parseNumber(stem.substr(stem.find_last_not_of("0123456789") + 1));
}

/// The row of each frame: its place, or where the frames are only some of a drive's, the number in its name.
/// Rows that have times of their own need not be a drive's frames, so their numbers say nothing.
std::vector<std::size_t> rowsOfFrames(const Drive& drive, std::size_t rows, bool timed,
                                      const std::string& path) {
  std::vector<std::size_t> chosen(drive.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (rows == drive.size()) return chosen;
  const auto chooseBy = [&](std::optional<double> (*numberIn)(const std::string&)) {
    std::set<std::size_t> taken;
    for (std::size_t frame = 0; frame < chosen.size(); ++frame) {
      const double number = numberIn(drive.nameOf(frame)).value_or(NAN);
      const bool isRow = number >= 0 && number < static_cast<double>(rows) && number == std::floor(number);
      if (!isRow || drive.partOf(frame).recording) return false;
      chosen[frame] = static_cast<std::size_t>(number);
      if (!taken.insert(chosen[frame]).second) return false;
    }
    return true;
  };
  if (!timed && (chooseBy(numberInName) || chooseBy(lastNumberInName))) return chosen;
  throw Error(
      fmt::format("{}: it has {} for {}, and neither times nor the frames' names say which go together", path,
                  formatCount(rows, "pose"), formatCount(drive.size(), "frame")));
}

DrivePoses posesInFile(const std::string& path, const Drive& drive) {
  Trajectory trajectory = openTrajectory(path);
  const std::string change = trajectory.fromMatrices ? bringToLidar(trajectory, path, drive) : "";
  const auto clock = clockOf(drive);
  // A time that only counts the rows is no clock.
  const std::vector<double>& times = trajectory.times;
  const bool counts = !times.empty() &&
                      times.back() - times.front() == static_cast<double>(times.size() - 1) &&
                      times.front() <= 1;
  const bool byTime =
      !times.empty() && !counts && clock(0) <= times.back() && clock(drive.size() - 1) >= times.front();
  for (std::size_t frame = 1; byTime && frame < drive.size() && !drive.partOf(frame).recording; ++frame) {
    if (clock(frame) == clock(frame - 1))
      throw Error(fmt::format("{}: its poses go by time, and the names of {} and {} give the same", path,
                              drive.nameOf(frame - 1), drive.nameOf(frame)));
  }
  if (!byTime) {
    return {path + ", row by row" + change,
            [poses = trajectory.poses,
             rows = rowsOfFrames(drive, trajectory.poses.size(), !times.empty() && !counts, path)](
                std::size_t frame) { return poses[rows.at(frame)]; }};
  }
  return {path + ", by time" + change, [trajectory, clock, path, &drive](std::size_t frame) {
            const std::optional<Pose> pose = trajectory.at(clock(frame));
            if (!pose)
              throw Error(fmt::format("{}: {} has no pose at its time, {:.3f} s", drive.nameOf(frame), path,
                                      clock(frame)));
            return *pose;
          }};
}

std::optional<DrivePoses> posesInTransforms(const Drive& drive) {
  std::optional<std::string> fixed;
  bool standsStill = false;
  namingInput(drive.nameOf(0), [&] {
    const auto [header, moment] = headerAt(drive, 0);
    fixed = drive.partOf(0).transforms->fixedFrameOf(header.frame, moment);
    standsStill = isFixedFrame(header.frame);
    if (standsStill && !fixed) fixed = header.frame;
  });
  if (!fixed) return std::nullopt;
  return DrivePoses{"its transforms, into " + inQuotes(*fixed),
                    [&drive, fixed = *fixed](std::size_t frame) {
                      Pose pose;
                      namingInput(drive.nameOf(frame), [&] {
                        const Drive::Part& part = drive.partOf(frame);
                        if (!part.recording) throw Error("it is in no recording, and so has no transforms");
                        const auto [header, moment] = headerAt(drive, frame);
                        pose = part.transforms->between(header.frame, fixed, moment);
                      });
                      return pose;
                    },
                    !standsStill};
}

}  // namespace

std::optional<DrivePoses> findPoses(const Drive& drive) {
  if (!drive.import().poses.empty()) return posesInFile(drive.import().poses, drive);
  const Drive::Part& part = drive.partOf(0);
  if (part.recording) return posesInTransforms(drive);
  if (!part.kitti || drive.inputs().size() > 1 || !isThere(part.kitti->poses)) return std::nullopt;
  if (!isFolder(part.kitti->poses)) return posesInFile(part.kitti->poses, drive);
  return DrivePoses{"the GPS and IMU readings in " + part.kitti->poses,
                    [&drive, kitti = *part.kitti](std::size_t frame) {
                      return kittiRawPose(kitti, drive.pathOf(frame), drive.pathOf(0));
                    }};
}

DrivePoses requirePoses(const Drive& drive) {
  if (auto poses = findPoses(drive)) return *poses;
  throw Error(drive.inputs()[0] + ": " +
              (drive.partOf(0).recording ? "no transform in it moves its sensor" : "it has no poses") +
              "; give a KITTI or TUM pose file (--poses, or Open > How this file is read)");
}

}  // namespace voxelscope
