#include "core/bev/rig.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/rig_check.hpp"
#include "core/bev/surround.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/samples/samples.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope {
namespace {

Rig readCalibration(const std::string& name) {
  if (isSampleName(name))
    return parseSampleName(name).name == "street" ? surroundRig(name) : Rig{.name = name, .sweepPath = name};
  if (isCloudFile(name)) return {.name = name, .sweepPath = name};
  const MappedFile file(name);
  const Utf8Text decoded(file.bytes());
  const std::string_view text = decoded.view();
  const bool json = trimmed(text).starts_with('{') || lowerCase(name).ends_with(".json");
  return json ? parseRigJson(text, name) : parseKittiCalibration(text, name);
}

void loadImage(Camera& camera, bool mend, const Task& task) {
  camera.imageFailure = refusalOf([&] {
    if (camera.imagePath.empty()) throw Error("no image is named");
    Image image = isSampleName(camera.imagePath) ? renderSurroundImage(camera.imagePath, task)
                                                 : readImage(camera.imagePath);
    Optics& optics = camera.optics;
    if (optics.width == 0) std::tie(optics.width, optics.height) = std::pair(image.width, image.height);
    const double scale = 1.0 * image.width / optics.width;
    const bool resized = scale != 1 && std::abs(optics.height * scale - image.height) <= std::max(1.0, scale);
    if (resized && mend) {
      optics.lens = optics.lens.scaled(scale, 1.0 * image.height / optics.height);
      std::tie(optics.width, optics.height) = std::pair(image.width, image.height);
    }
    if (image.width != optics.width || image.height != optics.height) {
      throw Error(
          fmt::format("{}: it is {} x {}, but the calibration is for {} x {}{}", camera.imagePath,
                      image.width, image.height, optics.width, optics.height,
                      resized ? "; if the image was only resized, --mend-rig scales the intrinsics" : ""));
    }
    camera.image = std::make_shared<const Image>(std::move(image));
  });
}

}  // namespace

std::optional<Ground> Rig::ground() const {
  if (!lidarToEgo) return sweep ? groundInSweep(*sweep) : std::nullopt;
  // The ground is where the vehicle's z is 0. A LiDAR on its side has no ground below it in x and y.
  const Vec3d up = lidarToEgo->z;
  if (std::abs(up.z) < 0.1) return std::nullopt;
  return Ground{-lidarToEgo->translation.z / up.z, Vec3d{up.x, up.y, 0} / -up.z};
}

std::optional<Vec3d> Rig::forward() const {
  if (!lidarToEgo && cameras.empty()) return std::nullopt;
  const Vec3d ahead = lidarToEgo ? lidarToEgo->x : cameras[0].optics.toLidar.rotate({0, 0, 1});
  if (std::hypot(ahead.x, ahead.y) < 1e-3) return std::nullopt;
  return normalized(Vec3d{ahead.x, ahead.y, 0});
}

Rig openRig(const std::string& name, const RigOverrides& overrides, const Task& task) {
  task.report("Reading", 0);
  Rig rig;
  if (const std::string failure = refusalOf([&] { rig = readCalibration(name); }); !failure.empty())
    throw Error(name + ": " + failure);
  if (overrides.images.size() > rig.cameras.size())
    throw Error(fmt::format("{}: it has {}, but {} are given", name,
                            formatCount(rig.cameras.size(), "camera"),
                            formatCount(overrides.images.size(), "image")));
  for (std::size_t i = 0; i < overrides.images.size(); ++i) rig.cameras[i].imagePath = overrides.images[i];
  if (!overrides.sweep.empty()) rig.sweepPath = overrides.sweep;

  parallelFor(rig.cameras.size(), [&](std::size_t i) {
    loadImage(rig.cameras[i], overrides.mend, {task.stop, {}});
  });
  for (const Camera& camera : rig.cameras) {
    if (camera.image && !camera.image->note.empty()) rig.warnings.push_back(camera.image->note);
    if (camera.optics.width == 0)
      throw Error(fmt::format("{}: the size of camera {} is unknown without its image: {}", name, camera.name,
                              camera.imageFailure));
  }
  rig.sweepFailure = refusalOf([&] {
    if (rig.sweepPath.empty()) throw Error(name + ": it names no LiDAR sweep");
    rig.sweep = openCloud({rig.sweepPath}, {.task = task, .import = overrides.import, .inMetres = true});
  });
  if (!rig.sweep && (rig.cameras.empty() || !overrides.sweep.empty())) throw Error(rig.sweepFailure);
  rig.trusted = rig.trusted || overrides.trust;
  return overrides.mend ? mendedRig(rig) : rig;
}

Pose nudged(const Pose& cameraToLidar, const Nudge& nudge) {
  constexpr double kDegree = std::numbers::pi / 180;
  Pose pose = cameraToLidar.after(Pose::rotation({0, -1, 0}, nudge.yawDegrees * kDegree))
                  .after(Pose::rotation({1, 0, 0}, nudge.pitchDegrees * kDegree))
                  .after(Pose::rotation({0, 0, 1}, nudge.rollDegrees * kDegree));
  pose.translation = pose.translation + nudge.shift;
  return pose;
}

Projector::Projector(const Optics& optics) : m_lens(optics.lens), m_toCamera(optics.toLidar.inverse()) {
  if (!m_lens.distorts()) return;
  // Goes outwards until the image of a point stops doing so.
  constexpr double kStep = 1.02;
  constexpr double kWidest = 30;
  double radius = 0.05;
  const auto spreads = [&](Vec3d direction) {
    const PixelPoint near = m_lens.project(direction * radius + Vec3d{0, 0, 1});
    const PixelPoint far = m_lens.project(direction * (radius * kStep) + Vec3d{0, 0, 1});
    return (far.u - near.u) * direction.x + (far.v - near.v) * direction.y > 0;
  };
  while (radius < kWidest &&
         std::ranges::all_of(std::array<Vec3d, 4>{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}}, spreads))
    radius *= kStep;
  m_widestSquared = radius * radius;
}

std::optional<Projector::Projection> Projector::operator()(Vec3d point) const {
  const Vec3d seen = m_toCamera(point);
  if (!(seen.z > 0) || seen.x * seen.x + seen.y * seen.y > m_widestSquared * seen.z * seen.z)
    return std::nullopt;
  return Projection{m_lens.project(seen), seen.z};
}

}  // namespace voxelscope
