#pragma once

#include "core/geometry/plane_fit.hpp"
#include "core/normals/orientation.hpp"
#include "core/normals/voxel.hpp"

namespace voxelscope {

/// Orients the fit's normal and stores it.
VOXELSCOPE_SHARED void applyFit(Voxel& voxel, const PlaneFit& fit, std::uint32_t neighbours,
                                const Facing& facing) {
  const float trace = (fit.l0 + fit.l1) + fit.l2;
  voxel.setNormal(facing.turn(fit.normal, voxel.centroid), fit.l0 > 0 ? fit.l0 / trace : 0, neighbours,
                  statusOf(fit.l0, fit.l1, fit.l2));
}

}  // namespace voxelscope
