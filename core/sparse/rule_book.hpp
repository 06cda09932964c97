#pragma once

#include "core/base/task.hpp"
#include "core/sparse/job.hpp"

namespace voxelscope {

/// The sites that a strided layer or a pool activates, sorted by (batch, z, y, x).
SitesPtr activatedSites(std::span<const Site> inputs, const SparseStep& step, const Task& task = {});

/// For each tap and each output site, the input row that it reads, or kNoRow.
class RuleBook {
public:
  /// The outputs are the inputs themselves, in any order, or what activatedSites() gave.
  void build(std::span<const Site> inputs, std::span<const Site> outputs, const SparseStep& step,
             const Task& task = {});

  /// With inputs and outputs changing places. `book` reads so many rows.
  void turn(const RuleBook& book, std::size_t inputs);

  int taps() const { return m_taps; }
  std::size_t outputs() const { return m_outputs; }
  std::span<const std::int32_t> rowsOf(int tap) const {
    return std::span(m_rows).subspan(tap * m_outputs, m_outputs);
  }
  std::size_t bytes() const { return m_rows.size() * sizeof(std::int32_t); }

private:
  void clear(int taps, std::size_t outputs);

  Buffer<std::int32_t> m_rows;
  int m_taps = 0;
  std::size_t m_outputs = 0;
};

}  // namespace voxelscope
