#pragma once

#include "core/display/layer.hpp"
#include "core/normals/display/choices.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// What colours a result's voxels. It refers to the result.
struct VoxelPalette {
  Legend legend;
  /// By the voxel's index. The voxel must have a normal.
  std::function<Colour(std::size_t)> colourOf;
};

VoxelPalette paletteFor(const NormalsResult& result, VoxelColouring colouring, UpAxis up, const Task& task);

}  // namespace voxelscope
