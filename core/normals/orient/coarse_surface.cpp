#include "core/normals/orient/coarse_surface.hpp"

#include "core/normals/cpu/fitter.hpp"
#include "core/normals/cpu/voxeliser.hpp"

namespace voxelscope {

Buffer<Voxel> coarseSurface(std::span<const Vec3f> points, double voxel, double radiusInVoxels,
                            const Task& task) {
  const NormalsSettings settings{.voxel = voxel, .radius = radiusInVoxels * voxel};
  const NormalsRules rules(settings, Cloud());
  Buffer<Voxel> voxels = voxelise(points, rules.lattice, task);
  CpuFitter estimator;
  estimator.index(voxels, settings, rules);
  estimator.estimate(voxels, settings, rules, task);
  return voxels;
}

}  // namespace voxelscope
