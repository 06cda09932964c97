#include "kernels/bev/gather_plan.hpp"

#include <algorithm>
#include <bit>

namespace voxelscope::gpu {
namespace {

/// One batch of loads. A slot that needs several waits for memory as many times.
constexpr std::uint32_t kEntriesPerSlot = 8;
constexpr std::uint32_t kEmptyRowsPerSlot = 16;

}  // namespace

std::vector<Slot> planSlots(const GatherTable& table) {
  const auto entriesOf = [&](std::uint32_t row) { return table.starts[row + 1] - table.starts[row]; };
  std::vector<std::uint32_t> filled;
  std::vector<Slot> zeros;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    if (entriesOf(row) > 0) {
      filled.push_back(row);
    } else if (!zeros.empty() && zeros.back().row + zeros.back().span == row &&
               zeros.back().span < kEmptyRowsPerSlot) {
      ++zeros.back().span;
    } else {
      zeros.push_back({0, 0, row, 1});
    }
  }
  // Spans are powers of two, so in falling order none crosses the end of a block.
  std::ranges::stable_sort(filled, std::greater(), entriesOf);
  std::vector<Slot> slots;
  for (const std::uint32_t row : filled) {
    const std::uint64_t entries = entriesOf(row);
    const std::uint32_t span =
        std::min(kSlotsPerBlock, std::bit_ceil((entriesOf(row) + kEntriesPerSlot - 1) / kEntriesPerSlot));
    for (std::uint32_t part = 0; part < span; ++part) {
      const auto begin = static_cast<std::uint32_t>(entries * part / span);
      slots.push_back({table.starts[row] + begin,
                       static_cast<std::uint32_t>(entries * (part + 1) / span) - begin, row,
                       part == 0 ? span : 0});
    }
  }
  slots.insert(slots.end(), zeros.begin(), zeros.end());
  slots.resize((slots.size() + kSlotsPerBlock - 1) / kSlotsPerBlock * kSlotsPerBlock, Slot{});
  return slots;
}

}  // namespace voxelscope::gpu
