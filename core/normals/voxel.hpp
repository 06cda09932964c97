#pragma once

#include "core/geometry/cell.hpp"
#include "core/geometry/plane_fit.hpp"

namespace voxelscope {

enum class Status : std::uint8_t {
  Ok,
  /// The two smallest eigenvalues are nearly equal, as on a line: the direction cannot be trusted.
  Unstable,
  /// Too few neighbours. Normal and curvature are NaN.
  None,
};

/// A voxel counts as one of its own neighbours.
inline constexpr std::uint32_t kFewestNeighbours = kFewestForPlane;

/// For eigenvalues l0 <= l1 <= l2.
template <class T>
VOXELSCOPE_SHARED Status statusOf(T l0, T l1, T l2) {
  return isPlaneAmbiguous(l0, l1, l2) ? Status::Unstable : Status::Ok;
}

/// One occupied cell. GPU kernels write these as they are, in three 16-byte stores.
struct alignas(16) Voxel {
  /// In the lattice frame: see NormalsResult::origin.
  Vec3f centroid;
  std::uint32_t points;
  Vec3f normal;
  /// l0 / (l0 + l1 + l2): 0 on a plane, 1/3 at most.
  float curvature;
  Cell cell;
  std::uint32_t neighboursAndStatus;

  VOXELSCOPE_SHARED std::uint32_t neighbours() const { return neighboursAndStatus >> 2U; }
  VOXELSCOPE_SHARED Status status() const { return static_cast<Status>(neighboursAndStatus & 3U); }
  VOXELSCOPE_SHARED bool hasNormal() const { return isFinite(normal); }

  VOXELSCOPE_SHARED void setNormal(Vec3f direction, float surfaceCurvature, std::uint32_t count,
                                   Status status) {
    normal = direction;
    curvature = surfaceCurvature;
    neighboursAndStatus = count << 2U | static_cast<std::uint32_t>(status);
  }

  VOXELSCOPE_SHARED void setNoNormal(std::uint32_t count) {
    setNormal({quietNan(), quietNan(), quietNan()}, quietNan(), count, Status::None);
  }
};
static_assert(sizeof(Voxel) == 48);

}  // namespace voxelscope
