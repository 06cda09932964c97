#pragma once

#include "core/io/tensor_files.hpp"
#include "core/report/mismatch_cause.hpp"
#include "core/sparse/layer_facts.hpp"
#include "core/sparse/occupancy.hpp"
#include "core/sparse/request.hpp"
#include "core/sparse/run.hpp"

namespace voxelscope {

using SparseOutcome = Outcome<Side, SparseRun>;

/// A saved output is a side named kFileSide, whose files are in the request.
Side sparseSide(const std::string& name);

struct SparseDiagnosis {
  /// Empty, or for each layer that B has, its SparseDifference::error() when it is run on B's own input.
  std::vector<std::optional<double>> alone = {};
  MismatchCauses causes = {};
};

struct SparseReport : Sides<Side, SparseRun> {
  SparseInputPtr input;
  SparseRequest request;
  TensorFiles files = {};

  /// Its tensor is the net's input, and is null until that has been made.
  Voxelised voxels = {};
  SparseJob job = {};

  /// Of reading the net and its files.
  std::vector<std::string> fileWarnings = {};

  /// These follow from the sides, a layer each. A difference is null where a side lacks the layer.
  std::shared_ptr<const std::vector<LayerFacts>> facts = {};
  std::vector<std::shared_ptr<const SparseDifference>> differences = {};

  std::optional<OccupancySweep> sweep = {};
  /// It may be an earlier report's until the job has been planned.
  CheckpointPtr checkpoint = {};
  /// Nothing until it has been looked for.
  std::optional<SparseDiagnosis> diagnosis = {};

  /// With nothing answered yet. `files` is what has been read so far.
  static SparseReport blank(Machine machine, SparseInputPtr input, SparseRequest request,
                            TensorFiles files = {});

  std::string inputName() const { return input->name(); }
  std::string label(std::size_t side) const;
  std::size_t layers() const { return request.net.layers.size(); }

  /// Side A's value of that number: see LayerInputs. A must have run, unless that is 0.
  const SparseTensorPtr& tensorAfter(std::size_t count) const;
  Placement placementAfter(std::size_t count) const;
  /// Null if there is none.
  const SparseDifference* difference(std::size_t layer) const;
  /// The last layer that was compared.
  std::optional<std::size_t> comparedLayer() const;
  bool overBudget(std::size_t layer) const;
  /// The first whose error is over the tolerance.
  std::optional<std::size_t> firstBadLayer() const;
  /// The layer that this one is done with, when only the net's result is wanted. It may be itself.
  std::size_t foldedInto(std::size_t layer) const;
  /// Null if that side has none.
  const BackwardRun* backward(std::size_t side) const;
  /// A's, unless that is in float16, where what underflows is lost already, and B's is not.
  const BackwardRun* exactBackward() const;
  /// In side A's precision. A must have run.
  TrainingMemory memoryToTrain() const;

  void findFacts(const Task& task = {});
  void compare();

  std::vector<std::string> warnings() const;
};

using SparseReportPtr = std::shared_ptr<const SparseReport>;

}  // namespace voxelscope
