#pragma once

#include "kernels/normals/cell_sort.hpp"
#include "kernels/normals/voxel_sums.cuh"
#include "kernels/runtime/timeline.hpp"

namespace voxelscope::gpu {

/// The whole warp must call it.
__device__ inline void growBounds(CellBox* bounds, Cell cell) {
  CellBox box;
  if (cell.x != kNoCell) box.add(cell);
  box = warpBounds(box);
  if (laneIndex() != 0) return;
  for (int axis = 0; axis < 3; ++axis) {
    // A stale value here costs only a needless atomic.
    if (box.min[axis] < __ldcg(&bounds->min[axis])) atomicMin(&bounds->min[axis], box.min[axis]);
    if (box.max[axis] > __ldcg(&bounds->max[axis])) atomicMax(&bounds->max[axis], box.max[axis]);
  }
}

/// A box that kernels grow.
class DeviceBounds {
public:
  CellBox* clear(cudaStream_t stream) {
    *m_onHost.reserve(1) = CellBox();
    copyAsync(m_onDevice.reserve(1), m_onHost.data(), 1, stream);
    return m_onDevice.data();
  }

  /// It waits.
  CellBox read(Timeline& timeline) {
    copyAsync(m_onHost.data(), m_onDevice.data(), 1, timeline.stream());
    timeline.wait();
    return *m_onHost.data();
  }

private:
  Array<CellBox> m_onDevice;
  PinnedArray<CellBox> m_onHost;
};

}  // namespace voxelscope::gpu
