#include "core/normals/orientation.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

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
  if (word == "viewpoint") return {};
  if (word == "up") return Orientation::along(UpAxis::PlusZ);
  for (const UpAxis axis : kAllAxes) {
    if (word == plainName(axis) || "+" + word == plainName(axis)) return Orientation::along(axis);
  }
  const std::vector<std::string_view> parts = split(word, ',');
  Orientation point{Orientation::Kind::Point};
  for (int axis = 0; axis < 3; ++axis) {
    point.vector[axis] = parts.size() == 3 ? parseNumber(trimmed(parts[axis])).value_or(NAN) : NAN;
    if (!(std::abs(point.vector[axis]) <= kFarthestPoint)) {
      throw UsageError("normals can face the viewpoint, up, an axis such as +z or a point X,Y,Z, but not " +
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
  return "viewpoint";
}

}  // namespace voxelscope
