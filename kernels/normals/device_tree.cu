#include "core/geometry/hilbert_key.hpp"
#include "kernels/normals/device_tree.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

/// A thread a place in the leaves. Those of one leaf find its box together.
__global__ void fillLeaves(BareVoxels voxels, const std::uint32_t* order, std::uint32_t leaves,
                           TreePoint* points, Box<float>* boxes) {
  const std::uint32_t i = threadIndex();
  Box<float> box;
  if (i < voxels.count) {
    const float4 centroid = voxels.centroids[order[i]];
    box.add(Vec3f{centroid.x, centroid.y, centroid.z});
    points[i] = {box.min, order[i]};
  }
#pragma unroll
  for (unsigned apart = 1; apart < TreeView::kLeafPoints; apart *= 2) {
    const auto across = [apart](Vec3f own) {
      return Vec3f{__shfl_xor_sync(kAllLanes, own.x, apart), __shfl_xor_sync(kAllLanes, own.y, apart),
                   __shfl_xor_sync(kAllLanes, own.z, apart)};
    };
    box.add(Box<float>{across(box.min), across(box.max)});
  }
  if (i % TreeView::kLeafPoints == 0 && i / TreeView::kLeafPoints < leaves)
    boxes[leaves + i / TreeView::kLeafPoints] = box;
}

/// Bounds the `width` nodes of one level, and then each block goes on up for as long as it has both children.
__global__ void boundLevels(TreeView tree, std::uint32_t width, Box<float>* boxes) {
  for (std::uint32_t share = min(width, kLaunchBlock); share > 0; share /= 2, width /= 2) {
    const std::uint32_t node = width + blockIdx.x * share + threadIdx.x;
    if (threadIdx.x < share) boxes[node] = tree.boundsOf(node);
    __syncthreads();
  }
}

}  // namespace

TreeView DeviceTree::build(const BareVoxels& voxels, CellSort& sort, cudaStream_t stream) {
  const std::uint32_t leaves = TreeView::leavesFor(voxels.count);
  const TreeView tree{m_points.reserve(voxels.count), voxels.count, m_boxes.reserve(2 * leaves), leaves};
  launch(fillLeaves, std::size_t{leaves} * TreeView::kLeafPoints, stream, voxels,
         sort.sort<HilbertKey>(voxels.cells, voxels.count, voxels.bounds, stream), leaves, m_points.data(),
         m_boxes.data());
  for (std::uint32_t width = leaves / 2; width > 0; width /= 2 * kLaunchBlock)
    launch(boundLevels, width, stream, tree, width, m_boxes.data());
  return tree;
}

}  // namespace voxelscope::gpu
