#pragma once

#include "core/base/buffer.hpp"
#include "core/cloud/cloud.hpp"
#include "core/normals/settings.hpp"
#include "core/normals/voxel.hpp"

#include <span>

namespace voxelscope {

struct VoxelCounts {
  std::size_t ok = 0;
  std::size_t unstable = 0;
  std::size_t none = 0;
  /// Finite normals. PCL gives NaN for some unstable voxels, so this can be under ok + unstable.
  std::size_t validNormals = 0;
};

/// Every input point is one of these.
struct PointCounts {
  std::size_t used = 0;
  std::size_t nonFinite = 0;
  std::size_t outOfRange = 0;
};

struct NormalsResult {
  NormalsSettings settings;
  /// What centroids and cells count from, in the file's coordinates: 0, or whole cells for georeferenced
  /// data.
  Vec3d origin{};
  /// In the file's coordinates.
  Vec3d viewpoint{};
  /// In CellOrder.
  Buffer<Voxel> voxels;
  VoxelCounts counts;
  PointCounts points;

  Vec3d position(const Voxel& voxel) const { return origin + voxel.centroid.as<double>(); }
};

using NormalsResultPtr = std::shared_ptr<const NormalsResult>;

/// Copies a backend's voxels out of its scratch space and counts them.
NormalsResultPtr makeResult(const Cloud& cloud, const NormalsSettings& settings,
                            std::span<const Voxel> voxels);

/// "ok", "unstable" or "none".
std::string_view statusName(Status status);

/// Sentences on what makes this result less than it seems.
std::vector<std::string> resultWarnings(const NormalsResult& result);

}  // namespace voxelscope
