#pragma once

#include "core/io/tensor_files.hpp"
#include "core/sparse/layer_facts.hpp"
#include "core/sparse/occupancy.hpp"
#include "core/sparse/request.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

/// A side, and its answer or why it has none. With neither, it has not run yet.
struct SparseOutcome {
  /// A backend's, or kFileSide.
  std::string name;
  std::optional<SparseRun> run = {};
  std::string refusal = {};

  bool isFile() const { return name == kFileSide; }
};

/// The one record that the window, the tables, the JSON and a study all show.
struct SparseReport {
  Machine machine;
  SparseInputPtr input;
  SparseRequest request;
  /// Side A, then side B, whose name may be empty, then any that are only timed.
  std::vector<SparseOutcome> sides = {};
  TensorFiles files = {};

  /// Its tensor is the net's input, and is null until that has been made.
  Voxelised voxels = {};
  SparseJob job = {};
  /// Why there is no job, so that no side ran.
  std::string inputRefusal = {};
  /// Of reading the net and its files.
  std::vector<std::string> fileWarnings = {};

  /// These follow from the sides, a layer each. A difference is null where a side lacks the layer.
  std::shared_ptr<const std::vector<LayerFacts>> facts = {};
  std::vector<std::shared_ptr<const SparseDifference>> differences = {};

  std::optional<OccupancySweep> sweep = {};

  /// With nothing answered yet. `files` is what has been read so far.
  static SparseReport blank(Machine machine, SparseInputPtr input, SparseRequest request,
                            TensorFiles files = {});

  /// Null if that side has no answer.
  const SparseRun* run(std::size_t side) const;
  std::string label(std::size_t side) const;
  std::size_t layers() const { return request.net.layers.size(); }

  /// Side A's tensor after so many layers. A must have run, unless that is 0.
  const SparseTensorPtr& tensorAfter(std::size_t count) const;
  Placement placementAfter(std::size_t count) const;
  /// Null if there is none.
  const SparseDifference* difference(std::size_t layer) const;
  /// The last layer that was compared.
  std::optional<std::size_t> comparedLayer() const;
  bool overBudget(std::size_t layer) const;

  void findFacts(const Task& task = {});
  void compare();

  /// What was asked for and could not be done, as sentences.
  std::vector<std::string> refusals() const;
  std::vector<std::string> warnings() const;
  std::vector<Speedup> speedups(std::size_t side = 0) const;
};

using SparseReportPtr = std::shared_ptr<const SparseReport>;

}  // namespace voxelscope
