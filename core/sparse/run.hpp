#pragma once

#include "core/run/sides.hpp"
#include "core/sparse/backend.hpp"

namespace voxelscope {

struct LayerTimes {
  /// Nothing for a layer that builds no rule book. A dense backend's is the time for its mask.
  std::optional<Statistics> book = {};
  Statistics compute = {};
};

/// What one side made of one job.
struct SparseRun : RunRecord {
  /// One for each layer. A file has one alone, and the others are null.
  std::vector<SparseTensorPtr> outputs = {};
  /// Empty until it has been timed.
  std::vector<LayerTimes> layerTimes = {};
};

}  // namespace voxelscope
