#pragma once

#include "core/geometry/principal_axes.hpp"

#include <string>

namespace voxelscope {

/// What a neighbourhood's shape does to the normal that is fitted to it, from the worst to the best.
enum class Cause { TooFew, Tie, Line, Corner, Edge, Layers, Scatter, Sparse, Rough, Border, Flat };

struct Diagnosis {
  Cause cause;
  /// A few words.
  std::string title;
  /// For someone who has not heard of eigenvalues.
  std::string sentence;
};

/// `neighbours` holds the voxel's own centroid first.
Diagnosis diagnose(std::span<const Vec3d> neighbours, std::string_view unit);

}  // namespace voxelscope
