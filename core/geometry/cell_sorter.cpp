#include "core/geometry/cell_sorter.hpp"

namespace voxelscope {

void CellSorter::sortByKey(int bits) {
  constexpr int kWidestDigit = 11;
  const int passes = (bits + kWidestDigit - 1) / kWidestDigit;
  const int digitBits = (bits + passes - 1) / passes;
  const std::uint32_t digits = 1U << digitBits;
  const Chunks chunks = Chunks::perThread(m_entries.size(), kSmallestChunk);
  resizeScratch(m_histograms, chunks.count() * digits);

  for (int shift = 0; shift < bits; shift += digitBits) {
    const auto digitOf = [shift, digits](Entry entry) { return entry.key >> shift & (digits - 1); };
    const Entry* from = m_entries.data();
    Entry* to = m_spare.data();
    chunks.forEach([&, digitOf, from](std::size_t chunk, std::size_t begin, std::size_t end) {
      std::uint32_t* counts = &m_histograms[chunk * digits];
      std::fill_n(counts, digits, 0);
      for (std::size_t i = begin; i < end; ++i) ++counts[digitOf(from[i])];
    });

    std::uint32_t place = 0;
    for (std::uint32_t digit = 0; digit < digits; ++digit) {
      for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk)
        place += std::exchange(m_histograms[chunk * digits + digit], place);
    }

    chunks.forEach([&, digitOf, from, to](std::size_t chunk, std::size_t begin, std::size_t end) {
      std::uint32_t* places = &m_histograms[chunk * digits];
      for (std::size_t i = begin; i < end; ++i) to[places[digitOf(from[i])]++] = from[i];
    });
    m_entries.swap(m_spare);
  }
}

}  // namespace voxelscope
