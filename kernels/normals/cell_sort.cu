#include "core/geometry/hilbert_key.hpp"
#include "kernels/normals/cell_sort.hpp"
#include "kernels/runtime/launch.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace voxelscope::gpu {
namespace {

template <class Key>
__global__ void makeKeySlice(const Cell* cells, std::uint32_t count, Key key, int slice, Cell afterAll,
                             std::uint32_t* keys, std::uint32_t* order) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  if (slice == 0) order[i] = i;
  const Cell cell = cells[order[i]];
  keys[i] = key.slice(cell.x == kNoCell ? afterAll : cell, slice);
}

}  // namespace

// The sort is stable, so a key's slices can go in turn.
template <class Key>
const std::uint32_t* CellSort::sort(const Cell* cells, std::uint32_t count, CellBox bounds,
                                    cudaStream_t stream) {
  const Cell afterAll = bounds.max + Cell{0, 0, 1};
  bounds.add(afterAll);
  const Key key(bounds);
  cub::DoubleBuffer<std::uint32_t> keys(m_keys[0].reserve(count), m_keys[1].reserve(count));
  cub::DoubleBuffer<std::uint32_t> order(m_order[0].reserve(count), m_order[1].reserve(count));
  for (int slice = 0; slice < key.slices(); ++slice) {
    launch(makeKeySlice<Key>, count, stream, cells, count, key, slice, afterAll, keys.Current(),
           order.Current());
    withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, order, count, 0, key.bitsIn(slice),
                                             stream);
    });
  }
  return order.Current();
}

template const std::uint32_t* CellSort::sort<CellKey>(const Cell*, std::uint32_t, CellBox, cudaStream_t);
template const std::uint32_t* CellSort::sort<HilbertKey>(const Cell*, std::uint32_t, CellBox, cudaStream_t);

}  // namespace voxelscope::gpu
