#pragma once

#include "core/normals/result.hpp"

namespace voxelscope {

/// Estimates how far off a normal is from its curvature and its count of neighbours, with no truth and no
/// search.
class Uncertainty {
public:
  explicit Uncertainty(const NormalsResult& result);

  /// NaN for a voxel with no normal, and for a side that does not report its curvature.
  double degrees(const Voxel& voxel) const;

private:
  /// What the noise alone gives a flat patch.
  double m_usualCurvature = 0;
};

/// The voxel with the largest estimate, for a rank of 1, and so on down. Nothing if there are fewer.
std::optional<std::uint32_t> leastCertain(const NormalsResult& result, std::size_t rank);

}  // namespace voxelscope
