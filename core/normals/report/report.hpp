#pragma once

#include "core/geometry/mesh.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/explain/explanation.hpp"
#include "core/normals/open_input.hpp"
#include "core/normals/sides/program.hpp"
#include "core/normals/sides/side.hpp"

namespace voxelscope {

/// What one side made of one cloud.
struct NormalsRun : RunRecord {
  NormalsResultPtr result = {};
  /// Of a side that is a mesh.
  std::shared_ptr<const Mesh> mesh = {};
  /// Of a file or a program, as it wrote them. A study does not hold them.
  CloudPtr rows = {};
  std::optional<ProgramTimes> program = {};
  /// Of the input's voxels, those near none of a file's rows, where the other side is given its centroids. A
  /// study does not hold it.
  double uncoveredShare = 0;
};

using NormalsOutcome = Outcome<NormalsSide, NormalsRun>;

struct NormalsReport : Sides<NormalsSide, NormalsRun> {
  Input input;
  /// One side is given the other's centroids.
  bool sameCentroids = false;
  std::shared_ptr<const Comparison> comparison = {};
  /// Why the sides differ. Nothing until that has been looked for, or where the sides are not meant to agree.
  std::optional<Explanations> diagnosis = {};

  /// With nothing answered yet.
  static NormalsReport blank(Machine machine, Input input, const std::vector<NormalsSide>& sides,
                             bool sameCentroids = false);

  std::string inputName() const { return input.cloud->name(); }
  /// The side that is given the other's centroids: B, unless that is a file and so cannot move.
  std::optional<std::size_t> follower() const;
  /// Of side A, or of B if only that is a backend. Nothing until such a side has answered.
  std::optional<AppliedRule> facing() const;
  /// A side's name, and for A and B the settings in which they differ.
  std::string label(std::size_t side) const;
  /// Sets the comparison, if A and B have both answered.
  void compare(const Task& task);
  /// Sets the diagnosis, once there is a comparison.
  void diagnose(const Task& task);
  std::vector<std::string> diagnosisSentences() const;
  /// The input's, A's, B's and the refusals, as sentences.
  std::vector<std::string> warnings() const;
};

using ReportPtr = std::shared_ptr<const NormalsReport>;

/// As for any report, but empty if a side was given its centroids and so did less.
std::vector<Speedup> speedups(const NormalsReport& report, std::size_t side = 0);

}  // namespace voxelscope
