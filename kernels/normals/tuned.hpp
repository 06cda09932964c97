#pragma once

#include "kernels/normals/device_tree.hpp"
#include "kernels/normals/pipeline.hpp"

#include <optional>

// The two routes of the cuda backend. They give the same bits as each other and as the cpu backend.
namespace voxelscope::gpu {

/// No sort: for a fixed radius of a few voxels, and an extent whose bitmap is of a size in keeping with the
/// cloud.
class BitmapRoute {
public:
  virtual ~BitmapRoute() = default;
  static bool suits(const NormalsSettings& settings);
  /// Nothing if the extent turns out too large, or if the card cannot run all blocks at once. Either way the
  /// points are on the device afterwards.
  virtual std::optional<PipelineOutcome> run(const PipelineJob& job) = 0;
  /// The same up to the centroids, for any method. They last until the next call.
  virtual std::optional<BareVoxels> formVoxels(const PipelineJob& job) = 0;
};

std::unique_ptr<BitmapRoute> makeBitmapRoute(std::size_t bitmapBytes, unsigned blocks);

/// For any method, radius and extent.
class SortRoute : public Pipeline {
public:
  /// Its second half, for the methods other than a fixed radius and at least one voxel.
  virtual void fitByTree(const PipelineJob& job, const BareVoxels& voxels) = 0;
};

std::unique_ptr<SortRoute> makeSortRoute();

}  // namespace voxelscope::gpu
