#include "core/sparse/rule_book.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <tbb/parallel_sort.h>

namespace voxelscope {
namespace {

constexpr std::size_t kSitesPerChunk = 1024;

void dropRepeats(std::vector<std::uint64_t>& sorted) {
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
}

struct KeyedRow {
  std::uint64_t key;
  std::int32_t row;

  bool operator<(const KeyedRow& other) const { return key < other.key; }
};

/// With one more at the end, whose key no site has.
Buffer<KeyedRow> sortedKeys(std::span<const Site> sites, const SiteSpace& space) {
  Buffer<KeyedRow> keys(sites.size() + 1);
  parallelForItems(sites.size(), [&](std::size_t i) {
    keys[i] = {space.keyOf(sites[i]), static_cast<std::int32_t>(i)};
  });
  keys.back() = {~0ULL, kNoRow};
  if (!std::is_sorted(keys.begin(), keys.end())) tbb::parallel_sort(keys.begin(), keys.end());
  return keys;
}

/// The first at or after `from` whose key is at least `key`. It is seldom more than a few further.
const KeyedRow* advance(const KeyedRow* from, const KeyedRow* last, std::uint64_t key) {
  constexpr std::ptrdiff_t kNear = 16;
  if (last - from > kNear && from[kNear].key < key) return std::lower_bound(from, last, KeyedRow{key, 0});
  while (from->key < key) ++from;
  return from;
}

}  // namespace

SitesPtr activatedSites(std::span<const Site> inputs, const SparseStep& step, const Task& task) {
  requireMemory(16.0 * static_cast<double>(inputs.size() * step.mostOutputsOfOne()),
                "finding the active sites");
  const Chunks chunks = Chunks::ofSize(inputs.size(), kSitesPerChunk);
  std::vector<std::vector<std::uint64_t>> parts(chunks.count());
  // Neighbouring inputs activate mostly the same outputs, so a chunk's own sort leaves few for the last.
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    std::vector<std::uint64_t>& keys = parts[chunk];
    for (std::size_t i = begin; i < end; ++i)
      step.window.forEachOutput(inputs[i], step.out, [&](Site out) { keys.push_back(step.out.keyOf(out)); });
    std::ranges::sort(keys);
    dropRepeats(keys);
  });
  std::vector<std::uint64_t> keys;
  for (const auto& part : parts) keys.insert(keys.end(), part.begin(), part.end());
  tbb::parallel_sort(keys.begin(), keys.end());
  dropRepeats(keys);
  if (keys.size() > kMostSites) throw Error("it would activate over " + formatCount(kMostSites, "site"));
  auto sites = std::make_shared<Buffer<Site>>(keys.size());
  parallelForItems(keys.size(), [&](std::size_t i) { (*sites)[i] = step.out.siteOf(keys[i]); });
  return sites;
}

// Outputs in key order read inputs in key order through any one line of taps, so the book is a merge.
void RuleBook::build(std::span<const Site> inputs, std::span<const Site> outputs, const SparseStep& step,
                     const Task& task) {
  const KernelWindow window = step.window;
  const SiteSpace space = step.in;
  clear(window.taps(), outputs.size());
  const Buffer<KeyedRow> keys = sortedKeys(inputs, space);
  const bool inOrder = changesSites(step.type);
  Chunks::ofSize(m_outputs, kSitesPerChunk).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    for (int tap = 0; tap < window.taps(); tap += window.kernel.x) {
      const Vec3i place = window.placeOf(tap);
      const KeyedRow* cursor = keys.data();
      for (std::size_t i = begin; i < end; ++i) {
        const std::size_t out = inOrder ? i : keys[i].row;
        Site read = window.inputOf(outputs[out], place);
        const int firstX = std::exchange(read.x, 0);
        if (!space.contains(read)) continue;
        const std::uint64_t line = space.keyOf(read);
        const std::uint64_t past = line + std::clamp(firstX + window.span(0), 0, space.shape.x);
        cursor = advance(cursor, &keys.back(), line + std::clamp(firstX, 0, space.shape.x));
        for (const KeyedRow* in = cursor; in->key < past; ++in) {
          const int offset = static_cast<int>(in->key - line) - firstX;
          const int along = window.dilation.x == 1 ? offset : offset / window.dilation.x;
          if (along * window.dilation.x == offset) m_rows[(tap + along) * m_outputs + out] = in->row;
        }
      }
    }
  });
}

void RuleBook::turn(const RuleBook& book, std::size_t inputs) {
  clear(book.taps(), inputs);
  parallelFor(m_taps, [&](std::size_t tap) {
    const std::span<const std::int32_t> rows = book.rowsOf(static_cast<int>(tap));
    for (std::size_t out = 0; out < rows.size(); ++out) {
      if (rows[out] != kNoRow) m_rows[tap * inputs + rows[out]] = static_cast<std::int32_t>(out);
    }
  });
}

void RuleBook::clear(int taps, std::size_t outputs) {
  std::tie(m_taps, m_outputs) = std::pair(taps, outputs);
  requireMemory(4.0 * taps * static_cast<double>(outputs), "a rule book");
  resizeScratch(m_rows, taps * outputs);
  parallelForItems(
      m_rows.size(), [rows = m_rows.data()](std::size_t i) { rows[i] = kNoRow; }, 1U << 17U);
}

}  // namespace voxelscope
