#pragma once

#include "core/base/task.hpp"
#include "core/cloud/cloud.hpp"
#include "core/sparse/job.hpp"

namespace voxelscope {

/// In the file's coordinates.
struct VoxelGrid {
  Vec3d voxel{1, 1, 1};
  Box<double> range{{0, 0, 0}, {1, 1, 1}};

  /// The range over the voxel, rounded, as in spconv. Throws UsageError if there is no such grid.
  Vec3i shape() const;
  /// Where so many voxels end, which is not where the range does unless they divide it.
  Box<double> effectiveRange() const;

  friend bool operator==(const VoxelGrid&, const VoxelGrid&) = default;
};

/// A round size near the spacing of the points, or larger if that would give too many sites to be quick.
Vec3d suggestVoxel(const Cloud& cloud);
/// Whole voxels around every point but far outliers.
Box<double> suggestRange(const std::vector<CloudPtr>& frames, Vec3d voxel);

/// Reads "0.1" or "0.1,0.1,0.2", and "X,Y,Z,X,Y,Z" with the lowest corner first. They throw UsageError.
Vec3d parseVoxel(std::string_view text);
Box<double> parseRange(std::string_view text);
std::string voxelText(Vec3d voxel);
std::string rangeText(const Box<double>& range);

/// What a framework's voxeliser keeps. It takes a frame's points in the file's order.
struct VoxelRules {
  /// The first so many points of a voxel, and the first so many voxels to get a point. 0 keeps all.
  std::size_t mostPoints = 0;
  std::size_t mostVoxels = 0;
  /// With commas between: x, y, z, fields' names, and numbers, which give a constant channel.
  std::string fields = {};

  friend bool operator==(const VoxelRules&, const VoxelRules&) = default;
};

struct Voxelised {
  SparseTensorPtr tensor;
  /// Together, every input point but those that the frames leave out.
  std::size_t used = 0;
  std::size_t outOfRange = 0;
  std::size_t nonFinite = 0;
  /// One run on the CPU. It is the same for every backend, and not in the total.
  double ms = 0;
  std::vector<std::string> warnings = {};
  /// Further points that are not used, and the voxels that the second of these would have made.
  std::size_t overPointCap = 0;
  std::size_t overVoxelCap = 0;
  std::size_t droppedVoxels = 0;
};

/// A batch with a frame each, sorted by site. Unless the rules name them, the features are the mean x, y and
/// z from the first frame's origin, and the mean intensity, or of each column with no name, if every frame
/// has the same.
Voxelised voxelise(const std::vector<CloudPtr>& frames, const VoxelGrid& grid, const VoxelRules& rules = {},
                   const Task& task = {});

/// Where the sites of one layer lie, in the file's coordinates.
struct Placement {
  /// The centre of site (0, 0, 0).
  Vec3d first;
  Vec3d pitch;

  static Placement of(const VoxelGrid& grid) { return {grid.range.min + grid.voxel / 2, grid.voxel}; }
  /// An output site lies at the centre of the window that it reads.
  Placement after(const KernelWindow& window) const;
  Vec3d centreOf(Site s) const { return first + Vec3d{s.x * pitch.x, s.y * pitch.y, s.z * pitch.z}; }
};

}  // namespace voxelscope
