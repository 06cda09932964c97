#include "core/normals/lattice.hpp"
#include "kernels/device_arrays.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope {
namespace {

/// A binary search, since voxels are in CellOrder. Null if no voxel is in that cell.
__device__ const Voxel* findVoxel(DeviceNormals voxels, Cell cell) {
  std::size_t low = 0;
  for (std::size_t high = voxels.count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (CellOrder()(voxels.voxels[middle].cell, cell)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < voxels.count && voxels.voxels[low].cell == cell ? voxels.voxels + low : nullptr;
}

/// There are never more voxels than points, so a thread takes one of each.
__global__ void unpack(DeviceNormals voxels, DevicePoints points, Lattice lattice, NormalArrays arrays) {
  const std::uint32_t i = gpu::threadIndex();
  if (i < voxels.count) {
    const Voxel voxel = voxels.voxels[i];
    arrays.centroids[i] = voxel.centroid;
    arrays.normals[i] = voxel.normal;
    arrays.curvature[i] = voxel.curvature;
    arrays.status[i] = voxel.status();
  }
  if (i >= points.count) return;
  const float* point = points.xyz + i * (points.strideBytes / sizeof(float));
  const Vec3f index = lattice.indexOf({point[0], point[1], point[2]});
  const Voxel* own = Lattice::inRange(index) ? findVoxel(voxels, cellFromIndex(index)) : nullptr;
  arrays.pointNormals[i] = own != nullptr ? own->normal : Vec3f{quietNan(), quietNan(), quietNan()};
}

}  // namespace

void unpackNormals(const DeviceNormals& voxels, const DevicePoints& points, double voxelSize,
                   const NormalArrays& arrays) {
  gpu::launch(unpack, points.count, static_cast<cudaStream_t>(points.stream), voxels, points,
              Lattice(voxelSize, {}), arrays);
}

}  // namespace voxelscope
