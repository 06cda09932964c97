#include "core/io/pose_values.hpp"

#include "core/base/error.hpp"
#include "core/cloud/scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace voxelscope {
namespace {

Pose poseOf(const Rotation& rotation, Vec3d translation) {
  const auto [x, y, z] = rotation.rows();
  return {x, y, z, translation};
}

}  // namespace

Pose poseOf(std::span<const double> m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[3], m[7], m[11]}};
}

std::optional<Pose> poseOfQuaternion(std::span<const double> values) {
  const Vec3d translation{values[0], values[1], values[2]};
  const Rotation rotation{values[6], {values[3], values[4], values[5]}};
  if (!isFinite(translation) || !(std::abs(std::hypot(rotation.w, length(rotation.axis)) - 1) < 0.02))
    return std::nullopt;
  return poseOf(rotation, translation);
}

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

Pose poseBetween(const Pose& from, const Pose& to, double share) {
  const Pose step = from.inverse().after(to);
  const Rotation turn = Rotation::ofRows({step.x, step.y, step.z});
  const double sine = length(turn.axis);
  Pose pose =
      sine > 0 ? from.after(Pose::rotation(turn.axis / sine, 2 * share * std::atan2(sine, turn.w))) : from;
  pose.translation = from.translation + (to.translation - from.translation) * share;
  return pose;
}

double degreesOf(const Pose& pose) {
  const Vec3d twiceSine{pose.z.y - pose.y.z, pose.x.z - pose.z.x, pose.y.x - pose.x.y};
  return std::atan2(length(twiceSine), pose.x.x + pose.y.y + pose.z.z - 1) * 180 / std::numbers::pi;
}

}  // namespace voxelscope
