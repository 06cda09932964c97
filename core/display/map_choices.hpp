#pragma once

#include "core/geometry/vec3.hpp"

namespace voxelscope {

enum class MapLook { Colour, Channel, ContactSheet, Maximum, Norm, PrincipalComponents, Samples };

struct MapViewport {
  /// At a zoom of 1 the whole grid fits.
  double zoom = 1;
  /// The offset from the middle of the grid to the middle of the view, in metres.
  Vec3d pan{};

  friend bool operator==(const MapViewport&, const MapViewport&) = default;
};

}  // namespace voxelscope
