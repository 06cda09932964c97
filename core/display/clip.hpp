#pragma once

#include "core/geometry/box.hpp"

#include <optional>

namespace voxelscope {

/// A slab around a plane.
struct Section {
  /// A unit vector.
  Vec3d across{1, 0, 0};
  double position = 0;
  double thickness = 1;

  friend bool operator==(const Section&, const Section&) = default;
};

/// What is left on show. With neither part, that is every finite point.
struct Clip {
  Clip(std::optional<Box<float>> within = {}, std::optional<Section> slab = {})
      : box(within), section(slab) {}

  explicit operator bool() const { return box || section; }

  bool contains(Vec3f point) const {
    return (box ? box->contains(point) : isFinite(point)) &&
           (!section ||
            std::abs(dot(point.as<double>(), section->across) - section->position) <= section->thickness / 2);
  }

  std::optional<Box<float>> box;
  std::optional<Section> section;
};

}  // namespace voxelscope
