#pragma once

#include "core/geometry/vec3.hpp"

#include <string>
#include <vector>

namespace voxelscope::test {

struct E57Column {
  std::string name;
  std::vector<double> values;
  /// 0 for float64. Otherwise the values are whole numbers from 0, packed into so many bits.
  unsigned bits = 0;
};

struct E57Scan {
  std::vector<E57Column> columns;
  Vec3d translation{};
  /// About z.
  double yawDegrees = 0;
};

/// Three columns, whose names end in X, Y and Z.
std::vector<E57Column> e57Triple(const std::string& stem, const std::vector<Vec3d>& values);

/// Written from the standard's layout, with none of the reader's code.
std::string e57File(const std::vector<E57Scan>& scans);

}  // namespace voxelscope::test
