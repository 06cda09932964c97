#pragma once

#include "core/base/buffer.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/cell.hpp"

#include <numeric>

namespace voxelscope {

/// Sorts items by a key made from their cell, and groups those of one cell: a parallel radix sort on the bits
/// that are needed.
class CellSorter {
public:
  void reset(std::size_t items) {
    resizeScratch(m_entries, items);
    resizeScratch(m_spare, items);
  }

  /// After reset(), give every place its item, with a key that covers all of the cells.
  template <class Key>
  void put(std::size_t place, std::uint32_t item, Cell cell, const Key& key) {
    m_entries[place] = {key.slice(cell, 0), item};
  }

  /// `cellOf(item)` is called only if the key has several slices.
  template <class Key, class CellOf>
  void sort(const Key& key, const CellOf& cellOf) {
    sortByKey(key.bitsIn(0));
    if (key.slices() == 1) return findGroups([](Entry a, Entry b) { return a.key == b.key; });
    for (int slice = 1; slice < key.slices(); ++slice) {
      parallelForItems(m_entries.size(), [&](std::size_t i) {
        m_entries[i].key = key.slice(cellOf(m_entries[i].item), slice);
      });
      sortByKey(key.bitsIn(slice));
    }
    findGroups([&](Entry a, Entry b) { return cellOf(a.item) == cellOf(b.item); });
  }

  std::uint32_t item(std::size_t place) const { return m_entries[place].item; }
  std::size_t groups() const { return m_groupStarts.size() - 1; }
  /// The first place of each group, and then the number of items.
  const Buffer<std::uint32_t>& groupStarts() const { return m_groupStarts; }

private:
  struct Entry {
    std::uint32_t key;
    std::uint32_t item;
  };

  static constexpr std::size_t kSmallestChunk = 8192;

  void sortByKey(int bits);

  template <class SameCell>
  void findGroups(const SameCell& sameCell) {
    const Chunks chunks = Chunks::perThread(m_entries.size(), kSmallestChunk);
    std::vector<std::size_t> before(chunks.count() + 1);
    // Each chunk lists its starts in the spare array without branching; they are joined afterwards.
    chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
      std::size_t found = 0;
      for (std::size_t i = begin; i < end; ++i) {
        m_spare[begin + found].item = static_cast<std::uint32_t>(i);
        found += i == 0 || !sameCell(m_entries[i - 1], m_entries[i]) ? 1 : 0;
      }
      before[chunk + 1] = found;
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    resizeScratch(m_groupStarts, before.back() + 1);
    chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t) {
      for (std::size_t i = before[chunk]; i < before[chunk + 1]; ++i)
        m_groupStarts[i] = m_spare[begin++].item;
    });
    m_groupStarts.back() = static_cast<std::uint32_t>(m_entries.size());
  }

  Buffer<Entry> m_entries;
  Buffer<Entry> m_spare;
  Buffer<std::uint32_t> m_histograms;
  Buffer<std::uint32_t> m_groupStarts;
};

}  // namespace voxelscope
