#pragma once

#include "core/normals/inspect/diagnosis.hpp"
#include "core/normals/inspect/slope.hpp"
#include "core/normals/report/report.hpp"
#include "core/report/table.hpp"

// Why one voxel has the normal that it has. Positions are in the file's coordinates.
namespace voxelscope {

struct InspectedSide {
  Voxel voxel;
  Vec3d position;
  double voxelSize;
  NormalsSource source;
  /// The rest is for a fitted normal. The voxel's own centroid is first.
  std::vector<Vec3d> neighbours = {};
  /// Of the search, or for the k nearest, the distance to the farthest.
  double radius = 0;
  std::optional<PrincipalAxes> spread = {};
  std::optional<Diagnosis> diagnosis = {};
  /// For the method auto: the centroids within its radius that it did not use, and the noise that it found.
  std::vector<Vec3d> rejected = {};
  double noise = NAN;
  /// See Uncertainty.
  double uncertainty = NAN;
  Slope slope{NAN, NAN};
};

struct Inspection {
  /// Among A's voxels.
  std::uint32_t index = 0;
  InspectedSide a;
  /// Nothing without a match.
  std::optional<InspectedSide> b = {};
  std::optional<Box<double>> cell = {};
  /// The input's points in the cell, up to kMostCellPoints.
  std::vector<Vec3d> points = {};
  /// NaN unless both sides have a normal.
  double angle = NAN;
  /// Of the side that is worse off, or of the difference between the two.
  Diagnosis verdict = {};
  /// The symbol of its lengths.
  std::string_view unit = "m";

  /// The distance within which all of it lies.
  double extent() const;
};

inline constexpr std::size_t kMostCellPoints = 2000;

/// Side A must have answered.
Inspection inspect(const NormalsReport& report, std::uint32_t voxel, const Task& task = {},
                   UpAxis up = UpAxis::PlusZ);

/// A column for each side.
Table inspectionTable(const Inspection& inspection);

/// A few short lines, without any search.
std::string voxelSummary(const NormalsReport& report, std::uint32_t voxel);

/// Up to `most` of A's voxels, from the largest angle down.
std::vector<std::uint32_t> worstVoxels(const Comparison& comparison, std::size_t most);

/// The voxel whose centroid is nearest, if one is within a voxel's diagonal.
std::optional<std::uint32_t> voxelNear(const NormalsResult& result, Vec3d position);

}  // namespace voxelscope
