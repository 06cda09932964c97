#pragma once

#include "kernels/sparse/pipeline.hpp"

namespace voxelscope::gpu {

/// A rule book without its gaps: (input row, output row), tap after tap.
struct PairList {
  Array<int2> pairs;
  /// Where each tap's begin, and where the last one's end.
  Array<std::uint32_t> starts;
  std::uint32_t count = 0;
};

/// Sums over all sites, in float32 and in a fixed order, so that every run gives the same bits. T is float or
/// __half, in padded rows. A result lasts until the next call of its function.
class ParameterGradientSums {
public:
  /// It waits, since the host must learn the count.
  void listPairs(const std::int32_t* book, std::uint32_t outputs, int taps, PairList& list,
                 Timeline& timeline);

  /// In the shape of the step's weights.
  template <class T>
  const float* ofWeights(const PairList& list, const SparseStep& step, const T* x, const T* dy,
                         cudaStream_t stream);

  template <class T>
  struct Norm {
    /// See Normalisation::table().
    const float* table;
    const T* x;
    /// It is written in the same pass.
    T* dx;
  };

  /// For a batch norm, gamma's gradient; and the sum of dy, which is beta's or a bias's.
  template <class T>
  std::array<const float*, 2> ofColumns(const T* dy, std::uint32_t rows, std::uint32_t length, Norm<T> norm,
                                        cudaStream_t stream);

  std::size_t memoryBytes() const;

private:
  Array<std::uint32_t> m_entries;
  Array<char> m_storage;
  PinnedArray<std::uint32_t> m_count;
  Array<float> m_parts;
  Array<float> m_weights;
  Array<float> m_columnParts;
  Array<float> m_columns;
};

}  // namespace voxelscope::gpu
