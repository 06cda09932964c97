#pragma once

#include "core/geometry/tree_view.hpp"
#include "kernels/normals/cell_sort.hpp"

namespace voxelscope::gpu {

/// Voxels on the device that have no normals yet.
struct BareVoxels {
  /// w holds the point count.
  const float4* centroids;
  const Cell* cells;
  std::uint32_t count;
  /// Of the cells.
  CellBox bounds;
};

/// Builds and owns a TreeView in device memory.
class DeviceTree {
public:
  /// For at least one voxel. It does not wait.
  TreeView build(const BareVoxels& voxels, CellSort& sort, cudaStream_t stream);

private:
  Array<TreePoint> m_points;
  Array<Box<float>> m_boxes;
};

}  // namespace voxelscope::gpu
