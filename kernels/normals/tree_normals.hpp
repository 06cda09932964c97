#pragma once

#include "kernels/normals/device_tree.hpp"
#include "kernels/normals/pipeline.hpp"

namespace voxelscope::gpu {

/// Has `fit(begin, end)` launch kernels for all of the voxels. A large radius can take minutes, and a running
/// kernel cannot be cancelled, so the work goes in batches.
void fitInBatches(const PipelineJob& job, std::uint32_t voxels,
                  const std::function<void(std::uint32_t, std::uint32_t)>& fit);

/// Normals by the methods whose reach differs from voxel to voxel.
class TreeNormals {
public:
  /// For at least one voxel.
  void run(const PipelineJob& job, const BareVoxels& voxels, CellSort& sort);

private:
  /// It waits for the answer.
  float estimateNoise(const PipelineJob& job, const TreeView& tree);

  DeviceTree m_tree;
  Array<std::uint32_t> m_votes;
  PinnedArray<std::uint32_t> m_hostVotes;
};

}  // namespace voxelscope::gpu
