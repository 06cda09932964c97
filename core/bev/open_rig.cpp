// The half of rig.hpp that finds and reads a rig's files.

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/recorded_rig.hpp"
#include "core/bev/rig_check.hpp"
#include "core/bev/surround.hpp"
#include "core/io/folder.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/read_input.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/samples/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

Rig parseCalibration(const std::string& name) {
  if (isSampleName(name))
    return parseSampleName(name).name == "street" ? surroundRig(name) : Rig{.name = name, .sweepPath = name};
  if (hasFrames(name) || isCloudFile(name)) return {.name = name, .sweepPath = name};
  const MappedFile file(name);
  const Utf8Text decoded(file.bytes());
  const std::string_view text = decoded.view();
  const bool json = trimmed(text).starts_with('{') || lowerCase(name).ends_with(".json");
  return json ? parseRigJson(text, name) : parseKittiCalibration(text, name);
}

Rig readCalibration(const std::string& name) {
  Rig rig;
  namingInput(name, [&] { rig = parseCalibration(name); });
  return rig;
}

void loadImage(Camera& camera, bool mend, const Task& task) {
  if (!camera.imageFailure.empty()) return;
  camera.imageFailure = refusalOf([&] {
    if (camera.imagePath.empty() && !camera.image) throw Error("no image is named");
    ImagePtr image = std::move(camera.image);
    if (!image)
      image = std::make_shared<const Image>(isSampleName(camera.imagePath)
                                                ? renderSurroundImage(camera.imagePath, task)
                                                : readImage(camera.imagePath));
    Optics& optics = camera.optics;
    if (optics.width == 0 || optics.height == 0)
      std::tie(optics.width, optics.height) = std::pair(image->width, image->height);
    const double scale = 1.0 * image->width / optics.width;
    const bool resized =
        scale != 1 && std::abs(optics.height * scale - image->height) <= std::max(1.0, scale);
    if (resized && mend) {
      optics.lens = optics.lens.scaled(scale, 1.0 * image->height / optics.height);
      std::tie(optics.width, optics.height) = std::pair(image->width, image->height);
    }
    if (image->width != optics.width || image->height != optics.height) {
      throw Error(
          fmt::format("{}: it is {} x {}, but the calibration is for {} x {}{}",
                      camera.imagePath.empty() ? "its image" : camera.imagePath, image->width, image->height,
                      optics.width, optics.height,
                      resized ? "; if the image was only resized, --mend-rig scales the intrinsics" : ""));
    }
    camera.image = std::move(image);
  });
}

void nameImages(Rig& rig, const std::vector<std::string>& images) {
  if (images.size() > rig.cameras.size())
    throw Error(fmt::format("{}: it has {}, but {} are given", rig.name,
                            formatCount(rig.cameras.size(), "camera"), formatCount(images.size(), "image")));
  for (std::size_t i = 0; i < images.size(); ++i)
    rig.cameras[i] = {rig.cameras[i].name, rig.cameras[i].optics, images[i]};
}

void loadImages(Rig& rig, bool mend, const Task& task) {
  parallelFor(rig.cameras.size(), [&](std::size_t i) { loadImage(rig.cameras[i], mend, {task.stop, {}}); });
  for (const Camera& camera : rig.cameras) {
    if (camera.image && !camera.image->note.empty())
      rig.warnings.push_back(camera.imagePath.empty() ? camera.name + ": " + camera.image->note + "."
                                                      : camera.image->note);
    if (camera.optics.width == 0)
      throw Error(fmt::format("{}: the size of camera {} is unknown without its image: {}", rig.name,
                              camera.name, camera.imageFailure));
  }
}

Rig checked(Rig rig, const RigOverrides& overrides) {
  rig.trusted = rig.trusted || overrides.trust;
  return overrides.mend ? mendedRig(rig) : rig;
}

/// The image that has the sweep's name, or else where there is one for each frame, the one in its place. If
/// there is neither, the name that it would have.
std::string imageInFolder(const std::string& folder, const Drive& drive, std::size_t frame) {
  const std::string twin = fs::path(folder) / frameStem(drive.pathOf(frame));
  std::error_code unreadable;
  for (const std::string& extension : imageExtensions()) {
    if (fs::exists(twin + extension, unreadable)) return twin + extension;
  }
  const std::vector<std::string> images = listPictures(folder);
  if (const auto named = std::ranges::find(images, frameStem(drive.pathOf(frame)), frameStem);
      named != images.end())
    return *named;
  const bool inOrder = images.size() == drive.size() && !namedAfterFrames(images, drive.pathOf(frame));
  return inOrder ? images[frame] : twin + ".png";
}

/// Its images are a download of their own, and without them it is a LiDAR alone.
Rig kittiRig(const KittiDrive& kitti, const std::string& sweep, const std::string& name) {
  if (!isFolder(kitti.images)) return {.name = name};
  const fs::path own = kitti.calibration / fs::path(sweep).filename().replace_extension(".txt");
  Rig rig;
  const std::string failure = refusalOf(
      [&] { rig = readCalibration(isFolder(kitti.calibration) ? own.string() : kitti.calibration); });
  if (!failure.empty()) rig.warnings.push_back("Its camera is left out: " + failure + ".");
  for (Camera& camera : rig.cameras) camera.imagePath = kitti.images;
  rig.name = name;
  return rig;
}

}  // namespace

DrivePtr driveOfRig(const std::string& name, const RigOverrides& overrides, const Task& task) {
  if (overrides.import.accumulate || (isSampleName(name) && overrides.sweep.empty())) return nullptr;
  std::string sweeps = overrides.sweep.empty() ? readCalibration(name).sweepPath : overrides.sweep;
  // The odometry set has one calibration for a folder of sweeps.
  const fs::path beside = fs::path(name).replace_filename("velodyne");
  if (overrides.sweep.empty() && fs::path(name).filename() == "calib.txt" && isFolder(beside))
    sweeps = beside;
  if (!hasFrames(sweeps)) return nullptr;
  return std::make_shared<const Drive>(std::vector{sweeps}, overrides.import, FrameKind::Clouds, task);
}

Rig openRigAt(const Drive& drive, std::size_t frame, const std::string& name, const RigOverrides& overrides,
              const Task& task) {
  const Drive::Part& part = drive.partOf(frame);
  const bool ownCameras = name == part.input;
  const CloudPtr sweep = drive.cloud(frame, {.task = task, .inMetres = true});
  Rig rig =
      ownCameras && part.kitti ? kittiRig(*part.kitti, drive.pathOf(frame), name) : readCalibration(name);
  std::tie(rig.sweep, rig.sweepPath) = std::pair(sweep, drive.pathOf(frame));
  if (part.kitti && !ownCameras && rig.source.empty() && !isSampleName(name) &&
      isFolder(part.kitti->images)) {
    for (Camera& camera : rig.cameras) camera.imagePath = part.kitti->images;
  }
  if (part.recording)
    namingInput(drive.nameOf(frame),
                [&] { (ownCameras ? addRecordedCameras : addRecordedImages)(rig, drive, frame); });
  nameImages(rig, overrides.images);
  for (Camera& camera : rig.cameras) {
    if (isFolder(camera.imagePath)) {
      camera.imagePath = imageInFolder(camera.imagePath, drive, frame);
    } else if (frame > 0 && !camera.imagePath.empty()) {
      rig.warnings.push_back("Camera " + camera.name +
                             " has one image for all frames. Name a folder of them in its place.");
    }
  }
  loadImages(rig, overrides.mend, task);
  return checked(std::move(rig), overrides);
}

Rig openRig(const std::string& name, const RigOverrides& overrides, const Task& task) {
  task.report("Reading", 0);
  if (const DrivePtr drive = overrides.cloud ? nullptr : driveOfRig(name, overrides, task))
    return openRigAt(*drive, overrides.import.frame.value_or(0), name, overrides, task);

  const CloudPtr& given = overrides.cloud;
  if (given && given->coordinates.unitSymbol() != "m")
    throw Error(given->name() + ": it is not in metres; name its file, which is then converted");
  Rig rig = given && name == overrides.sweep ? Rig{.name = name} : readCalibration(name);
  nameImages(rig, overrides.images);
  if (!overrides.sweep.empty()) rig.sweepPath = overrides.sweep;
  loadImages(rig, overrides.mend, task);
  rig.sweepFailure = refusalOf([&] {
    if (rig.sweepPath.empty()) throw Error(name + ": it names no LiDAR sweep");
    rig.sweep =
        given ? given
              : openCloud({rig.sweepPath}, {.task = task, .import = overrides.import, .inMetres = true});
  });
  if (!rig.sweep && (rig.cameras.empty() || !overrides.sweep.empty())) throw Error(rig.sweepFailure);
  return checked(std::move(rig), overrides);
}

}  // namespace voxelscope
