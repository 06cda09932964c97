#include "core/bev/rig.hpp"

#include <algorithm>
#include <numbers>

namespace voxelscope {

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
