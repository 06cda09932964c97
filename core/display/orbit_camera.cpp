#include "core/display/orbit_camera.hpp"

#include "core/base/parallel.hpp"

#include <mutex>
#include <numbers>

namespace voxelscope {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kQuarterTurn = 90 * kDegree;
/// The tangent of half the field of view.
constexpr double kHalfField = 0.32;

/// What points right in the front view.
Vec3d eastOf(UpAxis up) {
  return directionOf(up).x != 0 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0};
}
Vec3d southOf(UpAxis up) {
  return cross(eastOf(up), directionOf(up));
}

}  // namespace

void OrbitCamera::reset(const CloudSurvey& survey, Vec3d sensor) {
  m_up = survey.up;
  m_bulkCentre = survey.bulk.centre();
  m_bulkSize = length(survey.bulk.size()) > 0 ? survey.bulk.size() : Vec3d{1, 1, 1};
  m_landmarks = survey.landmarks;
  const Vec3d toSensor = sensor - m_bulkCentre;
  const double sideways = length(cross(toSensor, directionOf(m_up)));
  turnTo(-35 * kDegree, 40 * kDegree);
  if (m_up == UpAxis::MinusY) {
    turnTo(-12 * kDegree,
           12 * kDegree);  // A camera's frame: near the camera's own view, which is the front one.
  } else if (sideways > 0.6 * sceneRadius() && sideways < 20 * sceneRadius()) {
    lookFrom(toSensor);
    turnTo(m_yaw, std::clamp(m_pitch, 22 * kDegree, 40 * kDegree));
  }
  fit();
  // Around a sensor in its midst a scan is dense, and far out it is only a fringe.
  if (length(toSensor) < 0.4 * sceneRadius() && m_bulkSize.z < 0.3 * sceneRadius()) {
    m_pivot = sensor - directionOf(m_up) * dot(toSensor, directionOf(m_up));
    m_distance *= 0.7;
  }
}

void OrbitCamera::fit() {
  constexpr double kSlope = 0.9 * kHalfField;  // Leaves a margin.
  dropFocus();
  m_pivot = m_bulkCentre;
  m_distance = 1.5 * sceneRadius();
  if (m_landmarks.empty()) return;
  // Along each screen axis, slide the two sides of the field of view in until they touch a landmark.
  for (const Vec3d& axis : {m_right, up()}) {
    double high = -std::numeric_limits<double>::infinity();
    double low = -high;
    for (const Vec3f& landmark : m_landmarks) {
      const Vec3d offset = landmark.as<double>() - m_bulkCentre;
      high = std::max(high, dot(offset, axis) + kSlope * dot(offset, m_backward));
      low = std::min(low, dot(offset, axis) - kSlope * dot(offset, m_backward));
    }
    m_pivot = m_pivot + axis * ((high + low) / 2);
    m_distance = std::max(m_distance, (high - low) / (2 * kSlope));
  }
}

CameraPose CameraPose::towards(const CameraPose& target, double share) const {
  // The pivot arrives early, so that the target stays in view while the camera closes in.
  const double pivotShare = target.distance < distance ? 1 - std::pow(1 - share, 3) : share;
  return {target.up,
          pivot + (target.pivot - pivot) * pivotShare,
          distance * std::pow(target.distance / distance, share),
          std::lerp(yaw, target.yaw, share),
          std::lerp(pitch, target.pitch, share),
          target.focus,
          target.focusRadius};
}

void OrbitCamera::setPose(const CameraPose& pose) {
  if (!isFinite(pose.pivot) || !(pose.distance > 0) || !std::isfinite(pose.distance + pose.yaw + pose.pitch))
    return;
  m_up = pose.up;
  m_pivot = pose.pivot;
  m_distance = pose.distance;
  m_focus = pose.focus;
  m_focusRadius = pose.focusRadius;
  turnTo(pose.yaw, pose.pitch);
}

CameraPose OrbitCamera::poseFraming(Vec3d centre, double radius) const {
  return {m_up, centre, 1.5 * radius / kHalfField, m_yaw, m_pitch, centre, radius};
}

void OrbitCamera::setUp(UpAxis up) {
  m_up = up;
  turnTo(m_yaw, m_pitch);
}

void OrbitCamera::setView(StandardView view) {
  switch (view) {
    case StandardView::Top: return turnTo(0, kQuarterTurn);
    case StandardView::Bottom: return turnTo(0, -kQuarterTurn);
    case StandardView::Front: return turnTo(0, 0);
    case StandardView::Back: return turnTo(2 * kQuarterTurn, 0);
    case StandardView::Left: return turnTo(-kQuarterTurn, 0);
    case StandardView::Right: return turnTo(kQuarterTurn, 0);
  }
}

void OrbitCamera::turnTo(double yaw, double pitch) {
  m_yaw = yaw;
  m_pitch = std::clamp(pitch, -kQuarterTurn, kQuarterTurn);
  const Vec3d level = southOf(m_up) * std::cos(m_yaw) + eastOf(m_up) * std::sin(m_yaw);
  m_backward = level * std::cos(m_pitch) + directionOf(m_up) * std::sin(m_pitch);
  m_right = cross(directionOf(m_up), level);
}

void OrbitCamera::lookFrom(Vec3d direction) {
  const double east = dot(direction, eastOf(m_up));
  const double south = dot(direction, southOf(m_up));
  // From nearly overhead the heading is ill defined, and following it would spin the picture.
  const bool overhead = std::abs(m_pitch) > 80 * kDegree;
  const double yaw = overhead ? m_yaw : std::atan2(east, south);
  turnTo(yaw, overhead ? m_pitch : std::atan2(dot(direction, directionOf(m_up)), std::hypot(east, south)));
}

void OrbitCamera::lookAlong(Vec3d direction) {
  const double upward = dot(direction, directionOf(m_up));
  turnTo(
      std::abs(upward) > 0.999 ? 0 : std::atan2(dot(direction, eastOf(m_up)), dot(direction, southOf(m_up))),
      std::asin(std::clamp(upward, -1.0, 1.0)));
}

void OrbitCamera::orbit(double rightPixels, double downPixels) {
  turnTo(m_yaw - 0.4 * kDegree * rightPixels, m_pitch + 0.4 * kDegree * downPixels);
}

void OrbitCamera::pan(double rightPixels, double downPixels, Viewport viewport) {
  m_pivot = m_pivot + (up() * downPixels - m_right * rightPixels) * metresPerPixel(viewport);
}

void OrbitCamera::zoom(double factor, ScreenPoint towards, Viewport viewport) {
  const double right = towards.x - viewport.width / 2;
  const double down = towards.y - viewport.height / 2;
  pan(-right, -down, viewport);
  m_distance = std::clamp(m_distance / factor, 1e-4 * sceneRadius(), 1e3 * sceneRadius());
  pan(right, down, viewport);
}

void OrbitCamera::setPivot(Vec3d pivot) {
  const Vec3d toEye = eye() - pivot;
  if (length(toEye) == 0) return;
  m_pivot = pivot;
  m_distance = length(toEye);
  lookFrom(toEye);
}

double OrbitCamera::sceneRadius() const {
  return length(m_bulkSize) / 2;
}

bool OrbitCamera::cutsAway() const {
  return m_distance < 15 * m_focusRadius && length(m_pivot - m_focus) < 3 * m_focusRadius;
}

double OrbitCamera::nearClip() const {
  // Without perspective, moving in only magnifies, so what lies behind the eye is drawn too.
  if (m_orthographic && !cutsAway()) return -farClip();
  return std::max(m_distance / 50, cutsAway() ? dot(eye() - m_focus, m_backward) - m_focusRadius : 0);
}

double OrbitCamera::farClip() const {
  return m_distance + length(m_pivot - m_bulkCentre) + 20 * sceneRadius();
}

double OrbitCamera::focalPixels(Viewport viewport) {
  return std::min(viewport.width, viewport.height) / 2 / kHalfField;
}

double OrbitCamera::verticalDegrees(Viewport viewport) {
  return 2 * std::atan(viewport.height / 2 / focalPixels(viewport)) / kDegree;
}

double OrbitCamera::metresPerPixel(Viewport viewport) const {
  return m_distance / focalPixels(viewport);
}

std::optional<ScreenPoint> OrbitCamera::project(Vec3d point, Viewport viewport) const {
  const Vec3d offset = point - eye();
  const double depth = -dot(offset, m_backward);
  if (!(depth >= nearClip())) return std::nullopt;
  const double scale = pixelsPerMetre(depth, viewport);
  return ScreenPoint{viewport.width / 2 + dot(offset, m_right) * scale,
                     viewport.height / 2 - dot(offset, up()) * scale};
}

std::optional<Vec3d> OrbitCamera::pick(std::initializer_list<std::span<const Vec3f>> pointSets,
                                       ScreenPoint at, double pixels, Viewport viewport) const {
  std::mutex best;
  std::optional<Vec3d> nearest;
  for (const std::span<const Vec3f> points : pointSets) {
    parallelForItems(points.size(), [&](std::size_t i) {
      const Vec3d point = points[i].as<double>();
      const auto on = project(point, viewport);
      if (!on || std::abs(on->x - at.x) > pixels || std::abs(on->y - at.y) > pixels) return;
      const std::lock_guard lock(best);
      if (dot(eye() - point, m_backward) < (nearest ? dot(eye() - *nearest, m_backward) : farClip()))
        nearest = point;
    });
  }
  return nearest;
}

double roundLengthBelow(double length) {
  const double decade = std::pow(10, std::floor(std::log10(length)));
  return decade * (length >= 5 * decade ? 5 : (length >= 2 * decade ? 2 : 1));
}

}  // namespace voxelscope
