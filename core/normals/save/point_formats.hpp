#pragma once

#include "core/base/task.hpp"
#include "core/io/point_table.hpp"

#include <span>

namespace voxelscope {

/// The input's points, and what was computed for each.
struct PointsToSave {
  PointTable table;
  /// nx, ny, nz, curvature and status.
  std::vector<TypedColumn> added;
  /// Of an organized cloud; 1 otherwise.
  std::size_t rows = 1;
  Vec3d viewpoint{};
  Rotation viewRotation = {};
  /// The cloud's, where it has any.
  std::span<const Colour> colours = {};
  /// Phrases on what the format could not keep.
  std::vector<std::string> losses = {};
};

using WriteBytes = std::function<void(std::string_view)>;

struct PointFormat {
  const char* extension;
  const char* name;
  /// What it calls the normal's three columns.
  std::array<const char*, 3> normal;
  void (*write)(PointsToSave&, const WriteBytes&, const Task&);
};

std::span<const PointFormat> pointFormats();

}  // namespace voxelscope
