#pragma once

#include "core/sparse/job.hpp"

// The order of a net's work, which all backends share.
namespace voxelscope {

/// One pass over a tensor: a step, with any that are folded into it.
struct Operation {
  std::size_t step;
  /// The step whose output it gives.
  std::size_t last;
  /// The batch norm that it then applies, and whether a ReLU follows. Either may be the step itself.
  std::optional<std::size_t> norm;
  bool rectifies;
  /// Buffers of features. The input starts in 0, and `out` is neither of the others.
  std::size_t in;
  std::size_t other;
  std::size_t out;
};

enum class Watched {
  /// Batch norms and ReLUs are folded into the step before, where nothing else reads its output.
  Result,
  /// Each output is fetched before the next step runs.
  EveryLayer,
  /// Every value keeps a buffer of its own, under its number.
  ForBackward
};

std::vector<Operation> scheduleOf(const SparseJob& job, Watched watched);

/// One step of the backward pass.
struct Reversal {
  std::size_t step;
  /// It is the first here to use its rule book.
  bool preparesBook;
  /// Whether a later layer has given its inputs a gradient already.
  bool addsToFrom;
  bool addsToOther;
};

/// From the last layer back, without those that it does not depend on.
std::vector<Reversal> reversalsOf(const SparseJob& job);

/// For backends that keep one tensor at a time. Throws Declined if the net branches.
void requireChain(const SparseJob& job);

}  // namespace voxelscope
