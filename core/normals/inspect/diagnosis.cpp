#include "core/normals/inspect/diagnosis.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

// Shares of the standard deviation along the longest axis.
constexpr double kThinnerIsALine = 0.3;
constexpr double kThinnerIsFlat = 0.15;
constexpr double kThickerIsScatter = 0.5;
/// How far from a face its points may lie.
constexpr double kFaceTolerance = 0.1;

constexpr std::size_t kFewestOnAFace = 5;
constexpr double kShallowestEdgeDegrees = 35;

/// Takes the plane that holds the most points out of `points`, and returns its normal. The trials are seeded.
std::optional<Vec3d> takeFace(std::vector<Vec3d>& points, double tolerance, std::size_t fewest) {
  constexpr int kTrials = 300;
  if (points.size() < fewest) return std::nullopt;
  Random random(points.size());
  std::vector<Vec3d> best;
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto draw = [&] { return points[random.below(points.size())]; };
    const std::array corners{draw(), draw(), draw()};
    const Vec3d normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    std::vector<Vec3d> on;
    std::ranges::copy_if(points, std::back_inserter(on),
                         [&](Vec3d point) { return std::abs(dot(point - corners[0], normal)) <= tolerance; });
    if (on.size() > best.size()) best = std::move(on);
  }
  if (best.size() < fewest) return std::nullopt;
  std::erase_if(points, [&](Vec3d point) { return std::ranges::count(best, point) > 0; });
  const PrincipalAxes face = principalAxes(best);
  // A single row beside a face is the start of another, but does not say at what angle.
  return face.variances[1] > 4 * tolerance * tolerance / 3 ? face.axes[0] : Vec3d{};
}

/// Nothing unless two or three planes hold nearly all of the neighbours.
std::optional<Diagnosis> diagnoseFaces(std::span<const Vec3d> neighbours, double size) {
  constexpr std::size_t kMostTried = 400;
  std::vector<Vec3d> left;
  for (std::size_t i = 0; i < neighbours.size(); i += neighbours.size() / kMostTried + 1)
    left.push_back(neighbours[i]);
  const std::size_t strays = left.size() / 7;
  const std::size_t fewest = std::max(kFewestOnAFace, left.size() / 10);
  std::vector<Vec3d> faces;
  while (faces.size() < 3 && left.size() > strays) {
    const auto face = takeFace(left, kFaceTolerance * size, faces.empty() ? fewest : fewest - 1);
    if (!face) break;
    faces.push_back(*face);
  }
  if (left.size() > strays || faces.size() < 2 || faces[0] == Vec3d{}) return std::nullopt;

  const auto angle = [&](std::size_t i, std::size_t j) {
    return signFreeAngle(faces[i].as<float>(), faces[j].as<float>());
  };
  if (faces.size() == 3 && std::abs(dot(faces[0], cross(faces[1], faces[2]))) > 0.6 &&
      neighbours.size() >= 4 * kFewestOnAFace) {
    return Diagnosis{Cause::Corner, "A corner",
                     "The neighbours lie on three surfaces that meet here. One plane is fitted through them "
                     "all, so the normal is a blend that belongs to none."};
  }
  if (faces[1] == Vec3d{} || angle(0, 1) >= kShallowestEdgeDegrees) {
    const std::string turn =
        faces[1] == Vec3d{} ? "" : fmt::format(" at about {:.0f}°", 5 * std::round(angle(0, 1) / 5));
    return Diagnosis{Cause::Edge, "An edge",
                     "The neighbours lie on two surfaces that meet" + turn +
                         ". One plane is fitted through both, so the normal leans between them."};
  }
  if (faces.size() > 2 || angle(0, 1) > kShallowestEdgeDegrees / 3) return std::nullopt;
  return Diagnosis{Cause::Layers, "Two layers",
                   "The neighbours lie on two parallel surfaces, as at a step or a thin object. One plane is "
                   "fitted through both, which tilts the normal."};
}

}  // namespace

Diagnosis diagnose(std::span<const Vec3d> neighbours, std::string_view unit) {
  const std::size_t count = neighbours.size();
  if (count < kFewestNeighbours) {
    return {Cause::TooFew, "Too few neighbours",
            fmt::format("{} in reach, and a plane needs three. So there is no normal.",
                        count < 2 ? "No other centroid is" : "Only one other centroid is")};
  }
  const PrincipalAxes spread = principalAxes(neighbours);
  const double longest = std::sqrt(spread.variances[2]);
  const double width = std::sqrt(spread.variances[1]);
  const double thickness = std::sqrt(spread.variances[0]);
  if (width <= kThinnerIsALine * longest) {
    return {Cause::Line, "Points along one line",
            fmt::format("The {} neighbours lie along a line, such as one scan line or a wire. Any plane "
                        "through that line fits them, so noise sets the normal.",
                        count)};
  }
  const bool flat = thickness <= kThinnerIsFlat * longest;
  if (count < kFewestForScale) {
    return {Cause::Sparse, "Few neighbours",
            fmt::format("The plane rests on only {} centroids, so each one's noise tilts it, and they may "
                        "not be on one surface.",
                        count)};
  }
  if (!flat) {
    if (auto faces = diagnoseFaces(neighbours, longest)) return *faces;
    if (thickness >= kThickerIsScatter * width) {
      return {Cause::Scatter, "No single surface",
              fmt::format("The {} neighbours fill a volume, as on foliage, clutter or a small object. No "
                          "plane fits them well, so the normal means little.",
                          count)};
    }
    return {
        Cause::Rough, "A curved or rough surface",
        fmt::format(
            "The neighbours stray {} {} from the best plane, so the normal depends on how many are taken.",
            formatNumber(thickness, 2), unit)};
  }
  if (length(spread.mean - neighbours[0]) > 0.6 * longest)
    return {Cause::Border, "The border of a surface",
            "The neighbours are flat, but lie to one side, so the normal is that of the surface a little way "
            "in."};
  return {
      Cause::Flat, "A flat surface",
      fmt::format("The {} neighbours lie all around and close to one plane, so the normal is well defined.",
                  count)};
}

}  // namespace voxelscope
