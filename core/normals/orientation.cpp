#include "core/normals/orientation.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// Keeps a chosen point well inside float32.
constexpr double kFarthestPoint = 1e15;

std::string plainName(UpAxis axis) {
  return {"+-"[static_cast<int>(axis) % 2], "xyz"[static_cast<int>(axis) / 2]};
}

}  // namespace

Orientation parseOrientation(std::string_view text) {
  const std::string word = lowerCase(trimmed(text));
  for (const NamedOrientation& named : kNamedOrientations) {
    if (word == named.key) return named.orientation;
  }
  for (const UpAxis axis : kAllAxes) {
    if (word == plainName(axis) || "+" + word == plainName(axis)) return Orientation::along(axis);
  }
  const std::vector<std::string_view> parts = split(word, ',');
  Orientation point{Orientation::Kind::Point};
  for (int axis = 0; axis < 3; ++axis) {
    point.vector[axis] = parts.size() == 3 ? parseNumber(trimmed(parts[axis])).value_or(NAN) : NAN;
    if (!(std::abs(point.vector[axis]) <= kFarthestPoint)) {
      throw UsageError(
          "an orientation is auto, consistent, outward, inward, viewpoint, up, an axis such as +z or a point "
          "X,Y,Z, and not " +
          inQuotes(text));
    }
  }
  return point;
}

std::string orientationText(const Orientation& orientation) {
  const Vec3d v = orientation.vector;
  if (orientation.kind == Orientation::Kind::Point) return fmt::format("{},{},{}", v.x, v.y, v.z);
  for (const UpAxis axis : kAllAxes) {
    if (orientation == Orientation::along(axis)) return plainName(axis);
  }
  const auto* named = std::ranges::find(kNamedOrientations, orientation, &NamedOrientation::orientation);
  return named != kNamedOrientations.end() ? std::string(named->key) : "viewpoint";
}

AppliedRule ruleOfFit(const Orientation& orientation) {
  switch (orientation.kind) {
    case Orientation::Kind::Point:
      return {FacingRule::Point, orientationText(orientation) + " was asked for"};
    case Orientation::Kind::Axis: return {FacingRule::Axis, orientationText(orientation) + " was asked for"};
    case Orientation::Kind::Up: return {FacingRule::Up, std::string(kAskedFor)};
    default: return {FacingRule::Viewpoint, "PCL's rule was asked for"};
  }
}

}  // namespace voxelscope
