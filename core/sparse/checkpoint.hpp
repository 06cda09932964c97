#pragma once

#include "core/base/task.hpp"
#include "core/sparse/net.hpp"

#include <map>

namespace voxelscope {

/// What a net takes from its checkpoint.
struct Checkpoint {
  struct Entry {
    /// Without the prefix.
    std::string key;
    TensorPtr tensor;
  };

  /// The file, and what was asked of it.
  std::string recipe;
  std::string stamp;
  std::string prefix = {};
  std::vector<Entry> entries = {};
  /// Whole keys, but for batch norms' counts of steps.
  std::vector<std::string> unused = {};

  /// Null if it has none.
  TensorPtr find(const std::string& key) const;
  /// A sentence on the unused keys that have the prefix, or nothing.
  std::string warning(const std::string& path) const;
};

using CheckpointPtr = std::shared_ptr<const Checkpoint>;

/// Gives `earlier` if that still holds, or if the file is gone. Throws Error, naming the file, with the keys
/// that are missing or damaged.
CheckpointPtr loadCheckpoint(const SparseNet& net, const CheckpointPtr& earlier = {}, const Task& task = {});

/// The first few, and how many more there are.
std::string someKeys(std::vector<std::string> keys);

}  // namespace voxelscope
