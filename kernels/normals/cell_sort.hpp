#pragma once

#include "core/geometry/cell.hpp"
#include "kernels/runtime/resources.hpp"

#include <array>

namespace voxelscope::gpu {

/// Stands for a point that is non-finite or out of range. No real cell is near it.
inline constexpr std::int32_t kNoCell = CellBox::kLargest;

/// A radix sort of cells, on the bits that their bounds need.
class CellSort {
public:
  /// The cells' indices in the order of a CellKey, which puts unusable ones last, or of a HilbertKey. They
  /// last until the next call.
  template <class Key>
  const std::uint32_t* sort(const Cell* cells, std::uint32_t count, CellBox bounds, cudaStream_t stream);

private:
  std::array<Array<std::uint32_t>, 2> m_keys;
  std::array<Array<std::uint32_t>, 2> m_order;
  Array<char> m_storage;
};

}  // namespace voxelscope::gpu
