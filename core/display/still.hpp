#pragma once

#include "core/display/map_picture.hpp"
#include "core/display/orbit_camera.hpp"

// Pictures for a report, drawn on the CPU with no display.
namespace voxelscope {

struct Still {
  std::string title;
  /// Its first row is the top one. Transparent pixels are the paper.
  Raster raster;
  Legend legend = {};
};

/// Draws the layer's points, and its discs or cubes as squares that face the camera.
Still stillOf(std::string title, const Layer& layer, const OrbitCamera& camera);

/// The map's first tile, with x to the right and y up.
Still stillOf(std::string title, const MapPicture& map);

}  // namespace voxelscope
