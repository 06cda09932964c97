#pragma once

#include "core/geometry/vec3.hpp"

#include <array>
#include <string_view>

namespace voxelscope {

enum class UpAxis { PlusX, MinusX, PlusY, MinusY, PlusZ, MinusZ };

inline constexpr std::array kAllAxes{UpAxis::PlusX,  UpAxis::MinusX, UpAxis::PlusY,
                                     UpAxis::MinusY, UpAxis::PlusZ,  UpAxis::MinusZ};

inline Vec3d directionOf(UpAxis axis) {
  Vec3d direction{};
  direction[static_cast<int>(axis) / 2] = static_cast<int>(axis) % 2 == 0 ? 1 : -1;
  return direction;
}

inline std::string_view axisName(UpAxis axis) {
  constexpr std::array<std::string_view, 6> kNames{"+x", "−x", "+y", "−y", "+z", "−z"};
  return kNames.at(static_cast<std::size_t>(axis));
}

}  // namespace voxelscope
