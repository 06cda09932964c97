#include "core/normals/orient/scene_shape.hpp"

#include "core/base/text.hpp"
#include "core/geometry/principal_axes.hpp"
#include "core/normals/orient/coarse_scene.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

/// Rules of thumb. Each threshold lies between what simulated and real scenes of either kind measure.
class Judge {
public:
  Judge(const Cloud& cloud, const CloudSurvey& survey, const Task& task)
      : m_cloud(cloud),
        m_scene(cloud, survey, task),
        m_vertical(verticalOf(cloud, survey)),
        m_up(m_vertical.up.as<float>()) {}

  OrientationPlan plan() const {
    if (m_scene.empty()) return terrain("the cloud has too few points to tell its shape");
    const double widest = m_scene.widthsAcross(m_up).second;
    const bool wide = m_scene.sizeAlong(m_up) < 0.6 * widest;
    // A canopy over the ground would otherwise pass for a closed surface.
    if (wide && m_scene.isRough() && (isSurveyed() || metres(widest) > 20))
      return terrain("it is wide and rough, as land with trees and buildings is");

    const Enclosure enclosure = m_scene.enclosure();
    const Footprint fromAbove = m_scene.footprint(m_up);

    if (enclosure.closed > 0.75 && fromAbove.layered > 0.7) {
      for (const Vec3f up : candidatesForUp()) {
        const Footprint footprint = up == m_up ? fromAbove : m_scene.footprint(up);
        if (const std::string why = whyARoom(up, footprint, enclosure); !why.empty())
          return {{FacingRule::Inward, why}};
      }
      // Two open sheets, such as a roof over the ground, are layered too.
      if (fromAbove.openEdge < 0.5 || !wide)
        return {{FacingRule::Outward, "the surface is closed, as an object's is"}};
    }
    if (hasFloorAndWalls(fromAbove)) return betweenWalls(fromAbove, widest);
    if (isPartOfARoom(enclosure, fromAbove, widest))
      return {
          .applied = {FacingRule::Inward, "its flat parts meet at right angles, as in a corner of a room"},
          .openSide = -normalized(enclosure.bulge)};
    if (fromAbove.openEdge > 0.4 || (wide && isSurveyed()))
      return terrain("it lies open to the sky, as terrain does");
    if (isTerrainAcrossY(enclosure))
      return {.applied = {FacingRule::Up, "it spreads wide across x and z, as terrain does where y is up"},
              .openSide = Vec3d{0, 1, 0}};
    return {{FacingRule::Outward,
             "it is an open surface with no ground, so its convex side is taken for the outside"}};
  }

private:
  double metres(double length) const { return length * infoOf(m_cloud.coordinates.unit).metres; }
  bool isSurveyed() const {
    return m_cloud.up || m_vertical.earthCentred || m_cloud.origin.x != 0 || m_cloud.origin.y != 0;
  }

  OrientationPlan terrain(const std::string& why) const {
    if (!m_vertical.earthCentred) return {.applied = {FacingRule::Up, why}, .openSide = m_vertical.up};
    return {.applied = {FacingRule::Vertical, why + ", and its coordinates are earth-centred"},
            .openSide = m_vertical.up};
  }

  OrientationPlan betweenWalls(const Footprint& fromAbove, double widest) const {
    if (fromAbove.roofed > 0.25)
      return {{FacingRule::Inward, "it has a floor, walls and a ceiling, as a room has"}};
    if (metres(widest) > 40) return terrain("it has level ground between walls, as a street has");
    return {
        .applied = {FacingRule::Inward, "it has a level floor and walls, as a room without its ceiling has"},
        .openSide = m_vertical.up};
  }

  /// Graphics programs and depth cameras have y for the vertical, and a map in its first camera's frame has
  /// none.
  std::vector<Vec3f> candidatesForUp() const {
    if (isSurveyed()) return {m_up};
    std::vector<Vec3f> ups{m_up, {0, 1, 0}, {0, -1, 0}};
    for (const Vec3f axis : m_scene.ownAxes()) ups.insert(ups.end(), {axis, -axis});
    return ups;
  }

  /// The unit in which a person could stand in it, if any. A file that states none may be in millimetres, or
  /// in one that only a room's contents make likely.
  std::optional<LengthUnit> unitOfARoom(double height, bool furnished) const {
    constexpr double kLowestMetres = 2.05;
    const auto fits = [&](LengthUnit unit, double highestMetres) {
      return height * infoOf(unit).metres >= kLowestMetres && height * infoOf(unit).metres <= highestMetres;
    };
    const LengthUnit shown = infoOf(m_cloud.coordinates.unit).unit;
    if (fits(shown, furnished && isSurveyed() ? 100 : 12.5)) return shown;
    if (m_cloud.coordinates.unit) return std::nullopt;
    if (fits(LengthUnit::Millimetre, 6)) return LengthUnit::Millimetre;
    return furnished && fits(LengthUnit::Centimetre, 6) ? std::optional(LengthUnit::Centimetre)
                                                        : std::nullopt;
  }

  /// A cube is likelier a solid, and so is anything that is taller than it is wide.
  bool isRoomy(Vec3f up, double height) const {
    const auto [narrowest, widest] = m_scene.widthsAcross(up);
    if (std::abs(narrowest / height - 1) < 0.04 && widest < 1.45 * height) return false;
    // Nobody surveys the underside of a crate.
    if (isSurveyed() && metres(height) < 3.2 && narrowest > 0.6 * height) return true;
    return narrowest > height || (narrowest > (up == m_up ? 0.4 : 0.8) * height && widest > 1.45 * height);
  }

  /// Empty if it is none. An empty room and a solid of its shape differ in nothing but their likely size.
  std::string whyARoom(Vec3f up, const Footprint& footprint, const Enclosure& enclosure) const {
    const bool usualUp = up == m_up;
    if (footprint.levelBelow < (usualUp ? 0.6 : 0.75) || m_scene.wallShare(up) < 0.12) return {};
    const double height = m_scene.sizeAlong(up);
    const bool furnished =
        enclosure.hidden > 0.04 && footprint.levelAbove > 0.7 && m_scene.squareShare() > 0.1;
    const auto unit = unitOfARoom(height, furnished);
    if (!unit) return {};

    const bool vaulted = usualUp && footprint.levelAbove < 0.35;
    const bool built = isSurveyed() || m_scene.alignedShare(up) > (vaulted ? 0.5 : 0.75);
    if (!(furnished && usualUp) && !(built && isRoomy(up, height))) return {};
    return fmt::format(
        "it is closed, has a level floor and is {} {} high, as a room is (for a solid, orient outward)",
        formatNumber(height, 2), infoOf(unit).symbol);
  }

  bool hasFloorAndWalls(const Footprint& fromAbove) const {
    return fromAbove.levelBelow > 0.5 && fromAbove.openEdge < 0.7 && m_scene.floorShare(m_up) > 0.1 &&
           m_scene.squareShare() > 0.1;
  }

  bool isTerrainAcrossY(const Enclosure& enclosure) const {
    const double alongUp = m_scene.sizeAlong(m_up);
    return !isSurveyed() && enclosure.closed < 0.3 && m_scene.sizeAlong({0, 1, 0}) < 0.3 * alongUp &&
           metres(alongUp) > 20;
  }

  /// A pitched roof has right angles too, but seen from above it hides nothing of itself.
  bool isPartOfARoom(const Enclosure& enclosure, const Footprint& fromAbove, double widest) const {
    return !isSurveyed() && fromAbove.layered > 0.1 && metres(widest) > 1.5 && metres(widest) < 15 &&
           length(enclosure.bulge) > 0.02 && m_scene.floorShare(m_up) < 0.1 && m_scene.squareShare() > 0.1;
  }

  const Cloud& m_cloud;
  CoarseScene m_scene;
  Vertical m_vertical;
  Vec3f m_up;
};

}  // namespace

Vertical verticalOf(const Cloud& cloud, const CloudSurvey& survey) {
  constexpr double kPolarRadius = 6'356'752;
  constexpr double kEquatorialRadius = 6'378'137;
  constexpr double kHighestGround = 10'000;
  const Vec3d centre = cloud.origin + survey.bulk.centre();
  const Vertical local{localVertical(centre), true};
  if (cloud.coordinates.earthCentred) return local;

  const double sine = centre.z / length(centre);
  const double seaLevel = kEquatorialRadius - (kEquatorialRadius - kPolarRadius) * sine * sine;
  if (!cloud.coordinates.unit && std::abs(length(centre) - seaLevel) < kHighestGround) {
    // A northing can be an Earth's radius long too. Only near the equator is z as small as a height.
    if (std::abs(centre.z) > 3 * kHighestGround) return local;
    std::vector<Vec3d> landmarks;
    for (const Vec3f& point : survey.landmarks) landmarks.push_back(point.as<double>());
    if (!landmarks.empty() && std::abs(centre.z) > 0 && length(survey.bulk.size()) > 20) {
      const PrincipalAxes spread = principalAxes(landmarks);
      if (std::abs(dot(spread.axes[0], local.up)) > 0.9 && spread.variances[0] < 0.1 * spread.variances[1])
        return local;
    }
  }
  return {directionOf(cloud.up.value_or(UpAxis::PlusZ)), false};
}

OrientationPlan planByShape(const Cloud& cloud, const CloudSurvey& survey, const Task& task) {
  OrientationPlan plan = Judge(cloud, survey, task).plan();
  plan.shape = plan.applied.rule;
  plan.spacing = survey.spacing;
  return plan;
}

}  // namespace voxelscope
