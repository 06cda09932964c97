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
  std::size_t withheld = 0;
  std::size_t noReturn = 0;
  std::size_t filtered = 0;
  /// Of the used points, those that a mesh gave no normal.
  std::size_t farFromMesh = 0;
};

/// What resultWarnings() would otherwise have to read every voxel for.
struct DoubtfulVoxels {
  /// Too far from the origin for float32.
  std::size_t unresolved = 0;
  /// Only for a growing radius.
  std::size_t atLargestRadius = 0;
};

enum class NormalsSource {
  /// By one of Voxelscope's backends.
  Fitted,
  /// By PCL or Open3D.
  Library,
  /// From the normals that the input's points carry.
  Averaged,
  /// As another tool saved them. Counts that the file lacks are 0.
  File,
  /// From the face of a mesh that is nearest to each centroid.
  Mesh,
  /// From the voxel of the frame before that is nearest to each centroid.
  Previous,
};

/// A part of space whose voxels were computed apart from the others', to save memory.
struct CloudTile {
  /// Of its own cells.
  Box<double> bounds;
  std::size_t points = 0;
  /// Of other tiles, which it needed for its voxels' neighbours.
  std::size_t haloPoints = 0;
};

struct NormalsResult {
  NormalsSource source = NormalsSource::Fitted;
  /// Its name and version.
  std::string library;
  /// For averaged normals and files, the voxel size alone has meaning.
  NormalsSettings settings;
  /// What centroids and cells count from: 0, or whole cells for georeferenced
  /// data.
  Vec3d origin{};
  Vec3d viewpoint{};
  /// Where cell (0, 0, 0) starts. Nothing if the voxels are not the cells of a
  /// grid.
  std::optional<Vec3d> gridCorner;
  /// In CellOrder.
  Buffer<Voxel> voxels;
  VoxelCounts counts;
  PointCounts points;
  /// Sentences for the user.
  std::vector<std::string> notes;
  /// Empty if the cloud was computed in one piece.
  std::vector<CloudTile> tiles;
  /// Nothing if they have not been counted.
  std::optional<DoubtfulVoxels> doubtful;
  /// Nothing unless a stage after the fit chose the normals' signs.
  std::optional<AppliedRule> oriented;
  /// These two are the cloud's. Every position here is in its working coordinates.
  Coordinates coordinates;
  Rotation viewRotation;

  /// For a result that was fitted.
  AppliedRule facing() const { return oriented.value_or(ruleOfFit(settings.orientation)); }
  bool fitted() const { return source == NormalsSource::Fitted || source == NormalsSource::Library; }
  std::optional<Box<double>> cellOf(const Voxel& voxel) const;

  Vec3d position(const Voxel& voxel) const { return origin + voxel.centroid.as<double>(); }
};

using NormalsResultPtr = std::shared_ptr<const NormalsResult>;

/// What a result says of its voxels as a whole.
struct VoxelTally {
  VoxelCounts counts;
  std::size_t usedPoints = 0;
  /// No cell is farther from zero along any axis.
  std::int32_t farthestCell = 0;
};

VoxelTally tallyVoxels(std::span<const Voxel> voxels);

/// Sets all of a result but its voxels, whatever it held before.
void completeResult(NormalsResult& result, const Cloud& cloud, const NormalsSettings& settings,
                    const VoxelTally& tally);

/// Copies a backend's voxels out of its scratch space and counts them.
std::shared_ptr<NormalsResult> makeResult(const Cloud& cloud, const NormalsSettings& settings,
                                          std::span<const Voxel> voxels);

DoubtfulVoxels countDoubtful(const NormalsResult& result);

/// Stable.
void sortByCell(std::span<Voxel> voxels);

/// Of voxels in CellOrder, the first that is not before `cell`.
const Voxel* firstVoxelFrom(std::span<const Voxel> voxels, Cell cell);

/// The index of the first voxel in that very cell.
std::optional<std::uint32_t> findCell(std::span<const Voxel> voxels, Cell cell);

/// "ok", "unstable" or "none".
std::string_view statusName(Status status);

/// Sentences on what makes this result less than it seems. `hint` adds a guess at the cure for too few
/// normals.
std::vector<std::string> resultWarnings(const NormalsResult& result, bool hint = true);

}  // namespace voxelscope
