#pragma once

#include "core/compare/comparison.hpp"
#include "core/display/layer.hpp"

namespace voxelscope {

enum class VoxelColouring { Normal, Curvature, Neighbours, Status };

struct VoxelStyle {
  Glyph glyph = Glyph::Discs;
  /// An arrow for one voxel in so many; 0 for none.
  std::size_t arrowEvery = 0;
  /// Of the cloud, whose frame the panes share.
  Vec3d origin{};
  DrawBudget budget;
};

LayerPtr makeVoxelLayer(const NormalsResult& result, VoxelColouring colouring, const VoxelStyle& style,
                        const Task& task = {});

/// A's voxels by their angle to B, and those that only B has. It has no arrows.
LayerPtr makeErrorLayer(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison,
                        const ColourScale& scale, const VoxelStyle& style, const Task& task = {});

inline constexpr Colour kUnmatchedColour = opaque(0x2fbf71);

}  // namespace voxelscope
