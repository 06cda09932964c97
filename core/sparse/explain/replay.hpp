#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// Runs parts of the net on the CPU, from side B's own values.
class Replay {
public:
  /// Both sides must have run.
  Replay(const SparseReport& report, const Task& task) : m_report(report), m_task(task) {}

  /// The steps between a layer's output and the nearest values before it that B has, in order.
  std::vector<std::size_t> spanOf(std::size_t layer) const;
  /// That layer's output, by these steps in place of the net's. Its rows are sorted.
  SparseTensorPtr run(std::size_t layer, const std::vector<SparseStep>& steps) const;

private:
  /// Null if B does not have it.
  SparseTensorPtr theirs(std::size_t value) const;
  /// B's, where it has any on that level.
  SparseTensorPtr anyOn(std::size_t level) const;

  const SparseReport& m_report;
  const Task& m_task;
};

}  // namespace voxelscope
