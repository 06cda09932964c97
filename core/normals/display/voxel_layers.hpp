#pragma once

#include "core/display/layer.hpp"
#include "core/geometry/mesh.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/display/choices.hpp"

namespace voxelscope {

struct VoxelStyle {
  DisplayChoices choices = {};
  /// Of the cloud, whose frame the panes share.
  Vec3d origin{};
  DrawBudget budget = {};
  UpAxis up = UpAxis::PlusZ;
  /// Between the cloud's points. Discs that are smaller would leave holes.
  double spacing = 0;
};

/// A highlight needs the comparison of which `result` is side A.
LayerPtr makeVoxelLayer(const NormalsResult& result, const Comparison* comparison, const VoxelStyle& style,
                        const Task& task = {});

/// A's voxels by their angle to B, and those that only B has. It has no arrows.
LayerPtr makeErrorLayer(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison,
                        const ColourScale& scale, const VoxelStyle& style, const Task& task = {});

/// The faces whose middles are not clipped.
Surface surfaceOf(const Mesh& mesh, const VoxelStyle& style);

std::size_t countWithin(const Comparison& comparison, AngleRange range);

inline constexpr Colour kUnmatchedColour = opaque(0x2fbf71);
/// For voxels outside the highlight. They are drawn as points, so that the others show through.
inline constexpr Colour kFaintColour = opaque(0x5a606b);

}  // namespace voxelscope
