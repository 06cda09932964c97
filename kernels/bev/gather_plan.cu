#include "kernels/bev/gather_plan.hpp"
#include "kernels/runtime/launch.cuh"

namespace voxelscope::gpu {
namespace {

/// One batch of loads. A slot that needs several waits for memory as many times.
constexpr std::uint32_t kEntriesPerSlot = 8;
constexpr std::uint32_t kEmptyRowsPerSlot = 16;
constexpr int kWeightBits = 8;

__device__ std::uint32_t entriesOf(const DeviceTable& table, std::uint32_t row) {
  return table.starts[row + 1] - table.starts[row];
}

/// Of a run of empty rows, the first has a slot for them all.
__device__ std::uint32_t slotsOf(const DeviceTable& table, std::uint32_t row) {
  const std::uint32_t entries = entriesOf(table, row);
  if (entries == 0) return row % kEmptyRowsPerSlot == 0 || entriesOf(table, row - 1) > 0 ? 1 : 0;
  std::uint32_t slots = 1;
  while (slots < kSlotsPerBlock && slots * kEntriesPerSlot < entries) slots *= 2;
  return slots;
}

__global__ void weighRows(DeviceTable table, std::uint32_t* keys, std::uint32_t* rows) {
  constexpr std::uint32_t kHeaviest = (1U << kWeightBits) - 1;
  if (threadIndex() >= table.rows) return;
  keys[threadIndex()] = kHeaviest - min(entriesOf(table, threadIndex()), kHeaviest);
  rows[threadIndex()] = threadIndex();
}

__global__ void countSlots(DeviceTable table, const std::uint32_t* order, std::uint32_t* counts) {
  if (threadIndex() < table.rows) counts[threadIndex()] = slotsOf(table, order[threadIndex()]);
}

__global__ void writeSlots(DeviceTable table, const std::uint32_t* order, const std::uint32_t* firsts,
                           Slot* slots) {
  if (threadIndex() >= table.rows) return;
  const std::uint32_t row = order[threadIndex()];
  const std::uint32_t count = slotsOf(table, row);
  const std::uint64_t entries = entriesOf(table, row);
  std::uint32_t span = count;
  while (entries == 0 && (row + span) % kEmptyRowsPerSlot != 0 && row + span < table.rows &&
         entriesOf(table, row + span) == 0)
    ++span;
  for (std::uint32_t part = 0; part < count; ++part) {
    const auto begin = static_cast<std::uint32_t>(entries * part / count);
    slots[firsts[threadIndex()] + part] = {table.starts[row] + begin,
                                           static_cast<std::uint32_t>(entries * (part + 1) / count) - begin,
                                           row, part == 0 ? span : 0};
  }
}

}  // namespace

void SlotPlan::build(const DeviceTable& table, Timeline& timeline) {
  const cudaStream_t stream = timeline.stream();
  const std::size_t rows = table.rows;
  std::uint32_t* keys = m_scratch.reserve(4 * rows + 1);
  std::uint32_t* order = keys + 2 * rows;
  std::uint32_t* firsts = keys + 3 * rows;
  // A row's slots are a power of two, so in falling order none crosses the end of a block.
  launch(weighRows, rows, stream, table, keys, keys + rows);
  m_collectives.sortPairs(keys, keys + rows, firsts, order, table.rows, kWeightBits, stream);
  launch(countSlots, rows, stream, table, order, firsts);
  m_collectives.sumBefore(firsts, table.rows, stream);
  m_blocks = (m_collectives.read(firsts + rows, timeline) + kSlotsPerBlock - 1) / kSlotsPerBlock;
  const std::size_t slots = std::size_t{m_blocks} * kSlotsPerBlock;
  CUDA_CALL(cudaMemsetAsync(m_slots.reserve(slots), 0, slots * sizeof(Slot), stream));
  launch(writeSlots, rows, stream, table, order, firsts, m_slots.data());
}

}  // namespace voxelscope::gpu
