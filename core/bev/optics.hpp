#pragma once

#include "core/geometry/lens.hpp"
#include "core/geometry/pose.hpp"

// Cameras, in float64 and IEEE operations alone, so that the CPU and the GPU put a sample in the same cell.
namespace voxelscope {

struct Optics {
  int width = 0;
  int height = 0;
  Lens lens;
  Pose toLidar;

  /// Features span the whole image, so the two strides may differ.
  VOXELSCOPE_SHARED PixelPoint pixelOfFeature(int row, int column, int rows, int columns) const {
    return {(column + 0.5) * (static_cast<double>(width) / columns) - 0.5,
            (row + 0.5) * (static_cast<double>(height) / rows) - 0.5};
  }

  friend bool operator==(const Optics&, const Optics&) = default;
};

}  // namespace voxelscope
