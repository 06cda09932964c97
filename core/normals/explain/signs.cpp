#include "core/normals/explain/signs.hpp"

#include "core/base/share.hpp"
#include "core/normals/compare/comparison.hpp"

#include <fmt/core.h>

namespace voxelscope::explaining {
namespace {

constexpr double kNearlyAll = 0.99;

struct Ray {
  Vec3d place;
  Vec3d normal;
};

using Rays = std::vector<Ray>;

/// Of the normals, the share that points along `wanted(place)`. Those square to it could go either way.
template <class Wanted>
double shareAlong(const Rays& rays, const Wanted& wanted) {
  const auto follows = [&](const Ray& ray) {
    return dot(ray.normal, wanted(ray.place)) >= -1e-4 * length(wanted(ray.place));
  };
  return shareOf(static_cast<std::size_t>(std::ranges::count_if(rays, follows)), rays.size());
}

double shareFacing(const Rays& rays, Vec3d point) {
  return shareAlong(rays, [point](Vec3d place) { return point - place; });
}

/// Each normal puts the viewpoint on one side of its plane. This steps onto each plane that it is behind.
Vec3d likeliestViewpoint(const Rays& rays, Vec3d point) {
  constexpr int kRounds = 200;
  for (int round = 0; round < kRounds; ++round) {
    const double step = 1.9 * (kRounds - round) / kRounds;
    for (const auto& [place, normal] : rays)
      point = point - normal * (step * std::min(0.0, dot(normal, point - place)));
  }
  return point;
}

/// What follows "B's normals".
std::string facingOf(const Reference& reference, const Rays& rays, Vec3d viewpoint) {
  const Vec3d origin = reference.cloud.origin;
  const auto share = [](double value) { return " (" + percent(value) + " of them)"; };
  for (const Vec3d point : {viewpoint, -origin}) {
    if (const double facing = shareFacing(rays, point); facing > kNearlyAll)
      return "face the point " + reference.place(point + origin) + share(facing);
    if (const double away = shareAlong(rays, [point](Vec3d place) { return place - point; });
        away > kNearlyAll)
      return "face away from the point " + reference.place(point + origin) + share(away);
  }
  for (const std::string axis : {"+z", "-z", "+y", "-y", "+x", "-x"}) {
    const Vec3d direction = parseOrientation(axis).vector;
    if (const double along = shareAlong(rays, [direction](Vec3d) { return direction; }); along > kNearlyAll)
      return "point along " + axis + share(along);
  }
  const Vec3d point = likeliestViewpoint(rays, viewpoint);
  if (const double facing = shareFacing(rays, point); facing > 0.98)
    return "face a point near " + reference.place(point + origin) + share(facing);
  return "face no one point or direction, as when the eigenvector's sign is left as it came. " +
         percent(shareFacing(rays, viewpoint)) + " face the viewpoint";
}

}  // namespace

std::optional<Explanation> explainSigns(const Reference& reference, const Rows& rows, bool comparable) {
  const NormalsResult& ours = reference.result;
  const Orientation& asked = ours.settings.orientation;
  Rays rays;
  std::size_t compared = 0;
  std::size_t opposite = 0;
  for (const std::size_t i : sampleOf(rows.positions.size(), 6000)) {
    const auto nearest = reference.centroids.nearest(rows.positions[i], 2 * reference.voxel());
    if (!isFinite(rows.normals[i]) || !nearest || !ours.voxels[*nearest].hasNormal()) continue;
    rays.push_back({rows.positions[i], rows.normals[i].as<double>()});
    const Voxel& voxel = ours.voxels[*nearest];
    if (voxel.status() != Status::Ok || signFreeAngle(voxel.normal, rows.normals[i]) > kClearFlipDegrees / 3)
      continue;
    ++compared;
    opposite += dot(voxel.normal, rows.normals[i]) < 0 ? 1 : 0;
  }
  const Vec3d viewpoint = asked.sensor(ours.viewpoint) - reference.cloud.origin;
  const bool followsRule = asked.isDirection() ? shareAlong(rays, [&](Vec3d) { return asked.vector; }) > 0.997
                                               : shareFacing(rays, viewpoint) > 0.997;
  // PCL's rule is no fault, unless another was asked for.
  const bool ruleIsAllowed = asked.kind <= Orientation::Kind::Auto;
  const bool facesOrigin =
      asked.kind == Orientation::Kind::Auto && shareFacing(rays, -reference.cloud.origin) > 0.997;
  if (rays.empty() || (followsRule && ruleIsAllowed) || facesOrigin) return std::nullopt;
  if (comparable ? 200 * opposite <= compared : !ruleIsAllowed) return std::nullopt;
  const std::string against =
      comparable ? " " + percent(shareOf(opposite, compared)) + " point the other way from the other side's."
                 : "";
  return Explanation{Cause::Orientation, fmt::format("{}'s normals {}.{}", reference.suspect,
                                                     facingOf(reference, rays, viewpoint), against)};
}

}  // namespace voxelscope::explaining
