#pragma once

#include "core/io/tensor_files.hpp"
#include "core/sparse/layer_facts.hpp"
#include "core/sparse/occupancy.hpp"
#include "core/sparse/request.hpp"
#include "core/sparse/run.hpp"

namespace voxelscope {

using SparseOutcome = Outcome<Side, SparseRun>;

/// A saved output is a side named kFileSide, whose files are in the request.
Side sparseSide(const std::string& name);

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

  /// With nothing answered yet. `files` is what has been read so far.
  static SparseReport blank(Machine machine, SparseInputPtr input, SparseRequest request,
                            TensorFiles files = {});

  std::string inputName() const { return input->name(); }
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

  std::vector<std::string> warnings() const;
};

using SparseReportPtr = std::shared_ptr<const SparseReport>;

}  // namespace voxelscope
