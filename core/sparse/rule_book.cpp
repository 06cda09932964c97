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

void RuleBook::build(const SiteIndex& inputs, std::span<const Site> outputs, const KernelWindow& window,
                     const Task& task) {
  m_outputs = outputs.size();
  requireMemory(4.0 * window.taps() * static_cast<double>(m_outputs), "a rule book");
  resizeScratch(m_rows, window.taps() * m_outputs);
  Chunks::ofSize(m_outputs, kSitesPerChunk).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    for (int tap = 0; tap < window.taps(); ++tap) {
      const Vec3i place = window.placeOf(tap);
      for (std::size_t i = begin; i < end; ++i)
        m_rows[tap * m_outputs + i] = inputs.find(window.inputOf(outputs[i], place));
    }
  });
}

}  // namespace voxelscope
