#pragma once

#include "core/display/map_choices.hpp"

#include <optional>

// What the user chose to see of a BEV map, as plain values, so that a study can hold it.
namespace voxelscope {

enum class BevPane { Map, Scene, Difference, Camera };

struct BevChoices {
  MapLook look = MapLook::Colour;
  std::size_t channel = 0;
  bool showsB = false;
  /// Otherwise y is up.
  bool forwardUp = true;
  bool rigOnMap = true;
  bool lidarOnMap = false;
  bool lidarOnImages = true;
  /// 0 for plain; otherwise one more than its place among cloudColourings().
  std::size_t cloudColouring = 0;
  bool cloudInScene = true;
  bool samplesInScene = true;
  bool mapInScene = true;
  MapViewport viewport = {};
  /// A place rather than a cell, so that it outlasts a change of grid.
  std::optional<Vec3d> pinned = {};
  /// The one that is nudged, and shown large.
  std::size_t camera = 0;
  bool enlarged = false;
  std::optional<BevPane> maximised = {};
  /// Otherwise the LiDAR's dots on the images show their depth.
  bool dotsByIntensity = false;
  bool boxesShown = true;
  bool headOnMap = true;
  /// Among planesOf().
  std::size_t headPlane = 0;

  friend bool operator==(const BevChoices&, const BevChoices&) = default;
};

}  // namespace voxelscope
