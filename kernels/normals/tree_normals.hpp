#pragma once

#include "core/geometry/tree_view.hpp"
#include "kernels/normals/pipeline.hpp"

namespace voxelscope::gpu {

/// Voxels on the device, in CellOrder, that have no normals yet.
struct BareVoxels {
  /// w holds the point count.
  const float4* centroids;
  const Cell* cells;
  std::uint32_t count;
};

/// Has `fit(begin, end)` launch kernels for all of the voxels. A large radius can take minutes, and a running
/// kernel cannot be cancelled, so the work goes in batches.
void fitInBatches(const PipelineJob& job, std::uint32_t voxels,
                  const std::function<void(std::uint32_t, std::uint32_t)>& fit);

/// Normals by the methods whose reach differs from voxel to voxel.
class TreeNormals {
public:
  /// `order` lists the voxels along a Hilbert curve.
  void run(const PipelineJob& job, const BareVoxels& voxels, const std::uint32_t* order);

private:
  /// It waits for the answer.
  float estimateNoise(const PipelineJob& job, const TreeView& tree);

  Array<TreePoint> m_points;
  Array<Box<float>> m_boxes;
  Array<std::uint32_t> m_votes;
  PinnedArray<std::uint32_t> m_hostVotes;
};

}  // namespace voxelscope::gpu
