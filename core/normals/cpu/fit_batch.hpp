#pragma once

#include "core/normals/neighbourhood.hpp"

#include <array>

namespace voxelscope {

/// Fits many voxels' planes at once, a voxel to a SIMD lane. The bits are those of NarrowMoments::finish.
class FitBatch {
public:
  static constexpr std::size_t kSize = 64;

  /// The six numbers of a Symmetric3, or of a PlaneFit, in their order.
  using Columns = std::array<std::array<float, kSize>, 6>;

  explicit FitBatch(Facing facing) : m_facing(facing) {}

  /// The voxel has its normal after the next finish() at the latest.
  void add(Voxel& voxel, const NarrowMoments& moments);
  void finish();

private:
  Facing m_facing;
  std::size_t m_count = 0;
  std::array<Voxel*, kSize> m_voxels{};
  std::array<std::uint32_t, kSize> m_neighbours{};
  Columns m_columns{};
};

}  // namespace voxelscope
