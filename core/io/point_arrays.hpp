#pragma once

#include "core/io/record_table.hpp"

namespace voxelscope {

/// Some values for each point, under one name, as VTK and NumPy's archives hold them.
struct PointArray {
  enum class Role { Any, Positions, Normals, Colours };

  std::string name;
  ScalarType type = ScalarType::Float32;
  /// One for each component.
  std::vector<ColumnBytes> components = {};
  std::size_t points = 0;
  /// With Any, the name decides.
  Role role = Role::Any;
  /// What the components point into. All are in this machine's byte order.
  std::shared_ptr<const void> storage = {};

  /// From values that lie point by point.
  static PointArray packed(std::string name, ScalarType type, std::size_t width, std::string values,
                           std::endian order);
};

/// A table with a column for each component, which refers to the arrays. They must have as many points.
/// Positions become x, y and z, normals nx, ny and nz, and colours red, green and blue.
RecordTable tableOfArrays(const std::vector<PointArray>& arrays);

}  // namespace voxelscope
