#pragma once

#include "core/cloud/input.hpp"
#include "core/cloud/survey.hpp"
#include "core/io/readers.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/sides/side.hpp"
#include "core/normals/timing.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

Input openInput(const std::vector<std::string>& names, const ReadOptions& options = {});

/// Sizes from the spacing, and the automatic orientation.
NormalsSettings suggestSettings(const Input& input);

/// A side, and its answer or why it has none. With neither, it has not run yet.
struct Outcome {
  Side side;
  std::optional<NormalsRun> run = {};
  std::string refusal = {};

  std::string refusalSentence() const;
};

/// The one record that the window, the tables, the JSON and a study all show.
struct NormalsReport {
  /// What it was measured on.
  Machine machine;
  Input input;
  /// Side A, then side B, then any that are only timed.
  std::vector<Outcome> sides = {};
  /// One side is given the other's centroids.
  bool sameCentroids = false;
  std::shared_ptr<const Comparison> comparison = {};

  /// Null if that side has no answer.
  const NormalsRun* run(std::size_t side) const;
  /// A side's median total; NaN if it has none.
  double totalMs(std::size_t side) const;
  /// The side that is given the other's centroids: B, unless that is a file and so cannot move.
  std::optional<std::size_t> follower() const;
  /// Of side A, or of B if only that is a backend. Nothing until such a side has answered.
  std::optional<AppliedRule> facing() const;
  /// A side's name, and for A and B the settings in which they differ.
  std::string label(std::size_t side) const;
  /// Sets the comparison, if A and B have both answered.
  void compare(const Task& task);
  /// The input's, A's, B's and the refusals, as sentences.
  std::vector<std::string> warnings() const;
};

using ReportPtr = std::shared_ptr<const NormalsReport>;

/// Of A over B, named by their labels.
std::vector<Speedup> speedups(const NormalsReport& report);

}  // namespace voxelscope
