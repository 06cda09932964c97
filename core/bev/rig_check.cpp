#include "core/bev/rig_check.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace voxelscope {
namespace {

using Indices = std::vector<std::size_t>;

std::string namesOf(const Rig& rig, const Indices& cameras) {
  if (cameras.size() > 1 && cameras.size() == rig.cameras.size()) return "every camera";
  std::vector<std::string> names;
  for (const std::size_t i : cameras) names.push_back(rig.cameras[i].name);
  return (cameras.size() == 1 ? "camera " : "cameras ") + joined(names, ", ");
}

struct PoseMistake {
  const char* text;
  bool inverted;
  /// From x right, y down and z forward to the axes that the pose was written for.
  Pose axes = {};

  Pose cured(const Pose& pose) const { return (inverted ? pose.inverse() : pose).after(axes); }
};

constexpr Pose kXForward{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}};
constexpr PoseMistake kOpenGlAxes{
    "is for OpenGL's camera axes, with y up and z backward, and must be for y down and z forward",
    false,
    {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

constexpr std::array kPoseMistakes{
    PoseMistake{"is inverted: it leads from the LiDAR to the camera, and camera_to_lidar is the reverse",
                true},
    PoseMistake{"is for camera axes with x forward and z up, and must be for z forward, x right and y down",
                false, kXForward},
    PoseMistake{"is inverted, and is for camera axes with x forward where z forward is meant", true,
                kXForward}};

class PoseCheck {
public:
  explicit PoseCheck(Rig& rig) : m_rig(rig), m_up(rig.lidarToEgo ? rig.lidarToEgo->z : Vec3d{0, 0, 1}) {}

  void mend(std::vector<std::string>& found) {
    const PoseMistake* likeliest = nullptr;
    Indices cameras;
    for (const PoseMistake& mistake : kPoseMistakes) {
      const Indices curable = camerasWith(mistake);
      if (curable.empty() || curable.size() < cameras.size()) continue;
      if (curable.size() == cameras.size() &&
          outwardness(mistake, curable) <= outwardness(*likeliest, cameras) + 0.1)
        continue;
      likeliest = &mistake;
      cameras = curable;
    }
    if (looksInwardUpsideDown())
      std::tie(likeliest, cameras) = std::pair(&kOpenGlAxes, camerasWith(kOpenGlAxes));
    if (likeliest == nullptr) return;
    for (const std::size_t i : cameras) poseOf(i) = likeliest->cured(poseOf(i));
    found.push_back("the pose of " + namesOf(m_rig, cameras) + " " + likeliest->text);
  }

private:
  Pose& poseOf(std::size_t camera) const { return m_rig.cameras[camera].optics.toLidar; }

  /// Its rows are level, and the top of its image is up, within some 25 degrees of roll and 50 of pitch.
  bool isUpright(const Pose& pose) const {
    return std::abs(dot(pose.rotate({1, 0, 0}), m_up)) < 0.4 && dot(pose.rotate({0, -1, 0}), m_up) > 0.6;
  }

  /// None unless it explains most of the cameras that are not upright: in a rig that is all on its side, one
  /// may fit by chance. A pose can be upright both ways round, so where most have a mistake, so has every one
  /// that can.
  Indices camerasWith(const PoseMistake& mistake) const {
    Indices curable;
    Indices wrong;
    std::size_t odd = 0;
    for (std::size_t i = 0; i < m_rig.cameras.size(); ++i) {
      odd += isUpright(poseOf(i)) ? 0 : 1;
      if (!isUpright(mistake.cured(poseOf(i)))) continue;
      curable.push_back(i);
      if (!isUpright(poseOf(i))) wrong.push_back(i);
    }
    if (2 * wrong.size() <= odd) return {};
    return 2 * wrong.size() >= m_rig.cameras.size() ? curable : wrong;
  }

  /// Cameras are often mounted upside down, but not so and looking across the rig.
  bool looksInwardUpsideDown() const {
    const Indices cameras = camerasWith(kOpenGlAxes);
    return cameras.size() >= 3 &&
           outwardness(kOpenGlAxes, cameras) > 0.1 * static_cast<double>(cameras.size());
  }

  /// In metres: cameras stand on the side of a rig that they look out of.
  double outwardness(const PoseMistake& mistake, const Indices& cameras) const {
    Vec3d middle{};
    for (const std::size_t i : cameras)
      middle = middle + mistake.cured(poseOf(i)).translation / static_cast<double>(cameras.size());
    double sum = 0;
    for (const std::size_t i : cameras) {
      const Pose pose = mistake.cured(poseOf(i));
      sum += dot(pose.rotate({0, 0, 1}), pose.translation - middle);
    }
    return sum;
  }

  Rig& m_rig;
  Vec3d m_up;
};

/// A depth camera's cloud has z ahead, and upright then means nothing.
bool hasZUp(const Rig& rig) {
  if (rig.lidarToEgo || !rig.sweep || rig.sweep->bounds.empty()) return true;
  const Vec3d size = rig.sweep->bounds.size();
  return size.z <= 2 * std::min(size.x, size.y);
}

void mendEgoPose(Rig& rig, std::vector<std::string>& found) {
  constexpr double kClearance = 0.3;
  if (!rig.lidarToEgo || rig.lidarToEgo->translation.z > -kClearance ||
      rig.lidarToEgo->inverse().translation.z < kClearance)
    return;
  rig.lidarToEgo = rig.lidarToEgo->inverse();
  found.emplace_back("lidar_to_ego is inverted: it puts the LiDAR under the ground");
}

/// How much larger the image is than its intrinsics imply, which have their centre near the middle of theirs.
Vec3d impliedScale(const Optics& optics) {
  return {optics.width / (2 * optics.lens.cx), optics.height / (2 * optics.lens.cy), 1};
}

bool within(double a, double b, double factor) {
  return a < b * factor && b < a * factor;
}

/// A principal point is a few percent off the middle, so a usual factor that is as near is the likelier.
double usualFactorNear(double factor) {
  for (const double usual : {1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 8.0}) {
    if (within(factor, usual, 1.03)) return usual;
    if (within(factor, 1 / usual, 1.03)) return 1 / usual;
  }
  return factor;
}

enum class ImageChange { None, Resized, Cropped };

ImageChange changeOf(const Optics& optics) {
  if (!(optics.lens.cx > 0 && optics.lens.cy > 0)) return ImageChange::None;
  const Vec3d scale = impliedScale(optics);
  // A true principal point lies within 4% of the middle along a row, and up to 12% from it along a column.
  const auto offBy = [&](double alongX, double alongY) {
    return (scale.x > alongX && scale.y > alongY) || (scale.x < 1 / alongX && scale.y < 1 / alongY);
  };
  // Resizing keeps the pixels as square as the two scales are equal.
  const double aspect = optics.lens.fx / optics.lens.fy;
  const double restored = aspect * scale.x / scale.y;
  const bool squeezed = !within(aspect, 1, 1.2) && within(restored, 1, 1.15);
  if (squeezed || (offBy(1.12, 1.02) && within(restored, 1, 1.2))) return ImageChange::Resized;
  return offBy(1.5, 1.5) ? ImageChange::Cropped : ImageChange::None;
}

/// Returns whether all that it found had a cure.
bool mendIntrinsics(Rig& rig, std::vector<std::string>& found) {
  Indices resized;
  Indices cropped;
  for (std::size_t i = 0; i < rig.cameras.size(); ++i) {
    const Optics& optics = rig.cameras[i].optics;
    // Near the threshold, one camera speaks for those that are off as it is.
    const auto isResizedAlike = [&, own = impliedScale(optics).x](const Camera& other) {
      return changeOf(other.optics) == ImageChange::Resized && !within(own, 1, 1.06) &&
             within(own, impliedScale(other.optics).x, 1.06);
    };
    if (changeOf(optics) == ImageChange::Cropped) {
      cropped.push_back(i);
    } else if (changeOf(optics) == ImageChange::Resized || std::ranges::any_of(rig.cameras, isResizedAlike)) {
      resized.push_back(i);
    }
  }

  const auto describe = [&](const Indices& cameras, const char* change) {
    const Optics& optics = rig.cameras[cameras[0]].optics;
    found.push_back(
        fmt::format("the intrinsics of {} are those of a {} image: the principal point, ({}, {}), is the "
                    "middle of one of about {:.0f} x {:.0f}, and the image is {} x {}",
                    namesOf(rig, cameras), change, formatNumber(optics.lens.cx), formatNumber(optics.lens.cy),
                    2 * optics.lens.cx, 2 * optics.lens.cy, optics.width, optics.height));
  };
  if (!cropped.empty()) describe(cropped, "resized and cropped");
  if (resized.empty()) return cropped.empty();
  describe(resized, "resized");

  const Rig given = rig;
  for (const std::size_t i : resized) {
    Optics& optics = rig.cameras[i].optics;
    if (optics.lens.cx < 1) {  // They are shares of the image.
      optics.lens = optics.lens.scaled(optics.width, optics.height);
      continue;
    }
    // Cameras that were resized alike share one factor, which their mean gives best.
    std::vector<double> alike;
    for (const std::size_t other : resized) {
      const double factor = impliedScale(given.cameras[other].optics).x;
      if (within(factor, impliedScale(optics).x, 1.1)) alike.push_back(factor);
    }
    const double alongX =
        usualFactorNear(std::reduce(alike.begin(), alike.end()) / static_cast<double>(alike.size()));
    const double squareness = optics.lens.fx / optics.lens.fy;
    optics.lens = optics.lens.scaled(alongX, within(squareness, 1, 1.05) ? alongX : alongX * squareness);
  }
  return cropped.empty();
}

}  // namespace

RigMistakes findMistakes(const Rig& rig) {
  RigMistakes mistakes;
  Rig mended = rig;
  mendEgoPose(mended, mistakes.found);
  if (hasZUp(mended)) PoseCheck(mended).mend(mistakes.found);
  if (mendIntrinsics(mended, mistakes.found)) mistakes.mended = std::move(mended);
  return mistakes;
}

Rig mendedRig(const Rig& rig) {
  const RigMistakes mistakes = findMistakes(rig);
  Rig mended = mistakes.mended.value_or(rig);
  for (const std::string& mistake : mistakes.found) {
    const bool estimated = mistake.starts_with("the intrinsics");
    if (mistakes.mended)
      mended.warnings.push_back(
          "Mended: " + mistake + "." +
          (estimated ? " The factor is estimated from that point, and may be a few percent off." : ""));
  }
  return mended;
}

std::string refusalFor(const Rig& rig) {
  if (rig.trusted) return {};
  const RigMistakes mistakes = findMistakes(rig);
  if (mistakes.found.empty()) return {};
  return fmt::format(
      "{}: {}. {}. If the rig is right as it is, give --trust-rig, or add \"trusted\": true to it", rig.name,
      joined(mistakes.found, "; and "),
      mistakes.mended ? "To fix that, mend the rig (--mend-rig) and save it (--save-rig)"
                      : "Give the intrinsics of the images as they are");
}

}  // namespace voxelscope
