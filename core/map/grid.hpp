#pragma once

#include "core/geometry/vec3.hpp"

namespace voxelscope {

inline constexpr int kMostCellsAcross = 4096;

/// Square cells over x and y. Cell (row, column) starts at (xMin + column cell, yMin + row cell).
struct BevGrid {
  static constexpr std::uint32_t kOutside = ~0U;

  double xMin = 0;
  double yMin = 0;
  double cell = 1;
  int columns = 0;
  int rows = 0;
  double zMin = 0;
  double zMax = 0;
  /// As LSS does. The first cells along x, y and z then also take the strip before them.
  bool truncates = false;

  VOXELSCOPE_SHARED std::uint32_t cells() const { return static_cast<std::uint32_t>(columns * rows); }

  /// row * columns + column, or kOutside.
  VOXELSCOPE_SHARED std::uint32_t cellOf(Vec3d point) const {
    const double column = (point.x - xMin) / cell;
    const double row = (point.y - yMin) / cell;
    const bool begun = truncates ? column > -1 && row > -1 && point.z > zMin - (zMax - zMin)
                                 : column >= 0 && row >= 0 && point.z >= zMin;
    const bool inside = begun && column < columns && row < rows && point.z < zMax;
    return inside ? static_cast<std::uint32_t>(static_cast<int>(row) * columns + static_cast<int>(column))
                  : kOutside;
  }

  /// With `within` 0, the cell's lowest corner; with 0.5, its centre.
  VOXELSCOPE_SHARED Vec3d pointIn(std::uint32_t index, double within, double z) const {
    const int row = static_cast<int>(index) / columns;
    const int column = static_cast<int>(index) % columns;
    return {xMin + (column + within) * cell, yMin + (row + within) * cell, z};
  }
};

}  // namespace voxelscope
