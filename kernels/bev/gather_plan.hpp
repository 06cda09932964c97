#pragma once

#include "kernels/bev/device_table.hpp"

// Cells next to a camera have thousands of entries and far ones a handful, so a thread for each cell would
// leave most of the GPU waiting. A plan cuts the table into slots of nearly equal work instead.
namespace voxelscope::gpu {

/// The work of sixteen lanes, each of which holds four channels.
struct alignas(16) Slot {
  std::uint32_t begin;
  /// Of the table's entries. With none, the slot writes zeros to `span` rows.
  std::uint32_t count;
  std::uint32_t row;
  /// The first slot of a row merges so many and writes it. It is 0 for the others.
  std::uint32_t span;
};

inline constexpr unsigned kLanesPerSlot = 16;
inline constexpr unsigned kSlotsPerBlock = 16;

class SlotPlan {
public:
  /// Whole blocks of slots, the heaviest rows first. A row's slots are all in one block.
  void build(const DeviceTable& table, Timeline& timeline);

  const Slot* slots() const { return m_slots.data(); }
  unsigned blocks() const { return m_blocks; }
  std::size_t memoryBytes() const { return m_slots.bytes() + m_scratch.bytes() + m_collectives.bytes(); }

private:
  Array<Slot> m_slots;
  unsigned m_blocks = 0;
  Array<std::uint32_t> m_scratch;
  Collectives m_collectives;
};

}  // namespace voxelscope::gpu
