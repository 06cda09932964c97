#pragma once

#include "kernels/sparse/rows.cuh"

namespace voxelscope::gpu {

/// Owns a rule book.
class DeviceBook {
public:
  /// Returns where its [taps, outputs] entries go.
  std::int32_t* reshape(std::uint32_t outputs, int taps);
  /// The same, with every entry kNoRow.
  std::int32_t* clear(std::uint32_t outputs, int taps, cudaStream_t stream);
  /// See RuleBook::turn().
  void turn(const BookRows& book, std::uint32_t inputs, cudaStream_t stream);
  /// Gives the finished book its order, so that a product's tiles can leave out most taps.
  void sortRows(cudaStream_t stream);

  const BookRows& rows() const { return m_rows; }
  std::size_t bytes() const {
    return m_entries.bytes() + m_ranked.bytes() + m_order.bytes() + m_counts.bytes();
  }

private:
  Array<std::int32_t> m_entries;
  /// Each row's taps, and its rank among those of its kind.
  Array<uint2> m_ranked;
  Array<SortedRow> m_order;
  /// Two sets, which take turns.
  Array<std::uint32_t> m_counts;
  std::uint32_t m_firstCount = 0;
  BookRows m_rows{};
};

}  // namespace voxelscope::gpu
