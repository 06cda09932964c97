#pragma once

#include "kernels/normals/bitmap/occupancy.cuh"

#include <algorithm>
#include <vector>

// The rows of cells that a search looks at, counted from its own voxel's row. They are the same for every
// voxel, so each block works them out once.
namespace voxelscope::gpu {

/// The largest radius with its margin for rounding reaches no farther.
inline constexpr int kFarthestRow = 14;
inline constexpr unsigned kRowSteps = (2 * kFarthestRow + 1) * (2 * kFarthestRow + 1);
/// Distances are in units of 16 cells, so that one instruction can subtract and clamp at zero.
inline constexpr float kRowUnit = 1.0F / 16;

/// Whole cells between a voxel's row and the one so many steps away in y and z, squared.
__host__ __device__ inline int squaredGap(char2 step) {
  const auto gap = [](int along) { return along > 0 ? along - 1 : (along < 0 ? -along - 1 : 0); };
  return gap(step.x) * gap(step.x) + gap(step.y) * gap(step.y);
}

/// Nearest first, so that any radius needs a prefix of them.
inline const std::vector<char2>& rowSteps() {
  static const std::vector<char2> sorted = [] {
    std::vector<char2> steps;
    for (signed char z = -kFarthestRow; z <= kFarthestRow; ++z) {
      for (signed char y = -kFarthestRow; y <= kFarthestRow; ++y) steps.push_back({y, z});
    }
    std::stable_sort(steps.begin(), steps.end(),
                     [](char2 a, char2 b) { return squaredGap(a) < squaredGap(b); });
    return steps;
  }();
  return sorted;
}

inline unsigned rowsWithin(float cells) {
  const auto isWithin = [cells](char2 step) { return squaredGap(step) < cells * cells; };
  return std::partition_point(rowSteps().begin(), rowSteps().end(), isWithin) - rowSteps().begin();
}

struct alignas(16) Row {
  /// Of its middle, from the corner of the voxel's cell.
  float y, z;
  /// Modulo 2^32.
  std::uint32_t wordStep;
};

struct RowCounts {
  unsigned all;
  /// Enough for a centroid that is more than `border` cells from the sides of its row. A radius of whole
  /// voxels would otherwise cost a further ring, which only rounding can reach.
  unsigned usual;
  float border;
};

struct RowTable {
  Row rows[kRowSteps];
  RowCounts counts;

  /// The block fills the first `count` rows, its last threads first, since a small cloud leaves them idle.
  /// `reach` is in cells, and includes `margin`.
  __device__ void fill(const char2* steps, unsigned count, const BitLayout& layout, float reach,
                       float margin) {
#pragma unroll 1
    for (unsigned i = kBlock - 1 - threadIdx.x; i < count; i += kBlock) {
      const char2 step = steps[i];
      const char2 next = steps[i + 1];
      // A step out of the box could wrap round to a word inside it.
      const bool inBox = std::uint64_t{layout.wordsPerLayer} * abs(step.y) < layout.words;
      rows[i] = {inBox ? (step.x + 0.5F) * kRowUnit : 2.0F, (step.y + 0.5F) * kRowUnit,
                 step.y * layout.wordsPerLayer + step.x * layout.wordsPerRow};
      const auto isLastWithin = [&](float cells) {
        return squaredGap(step) < cells * cells && squaredGap(next) >= cells * cells;
      };
      const float border = 1.25F * margin;
      if (isLastWithin(reach)) counts.all = i + 1;
      if (isLastWithin(fmaxf(reach - border, 0.5F))) counts.usual = i + 1;
      if (i == 0) counts.border = border;
    }
  }
};

}  // namespace voxelscope::gpu
