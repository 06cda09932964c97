#pragma once

#include "core/run/sides.hpp"
#include "core/sparse/training.hpp"

namespace voxelscope {

struct LayerTimes {
  /// Nothing for a layer that builds no rule book. A dense backend's is the time for its mask.
  std::optional<Statistics> book = {};
  /// Its count is 0 for a layer that is folded into an earlier one.
  Statistics compute = {};
};

/// What one side made of one job.
struct SparseRun : RunRecord {
  /// One for each layer. Those that a file lacks are null.
  std::vector<SparseTensorPtr> outputs = {};
  /// Empty until it has been timed.
  std::vector<LayerTimes> layerTimes = {};
  /// The net's input, if a file has that too.
  SparseTensorPtr input = {};
  std::optional<BackwardRun> backward = {};
};

}  // namespace voxelscope
