#include "core/base/parallel.hpp"
#include "core/bev/cpu/runners.hpp"
#include "core/bev/gather_table.hpp"

namespace voxelscope {
namespace {

/// A cell reads one pixel at most, so going channel-last first would cost more than it saves.
class LookupRunner final : public BevRunner {
public:
  LookupRunner(const BevJob& job, int threads) : BevRunner(job), m_threads(threads), m_shape(job.shape()) {}

  bool buildTable(const Task& task) override {
    GatherTable table;
    m_threads.run([&] { table = buildGatherTable(m_job, task); });
    m_counts = table.counts;
    m_sources.assign(table.rows(), kUnseen);
    const std::uint32_t plane = m_shape.perCamera();
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (table.starts[row] == table.starts[row + 1]) continue;
      const std::uint32_t pixel = table.pixels[table.starts[row]];
      m_sources[row] = pixel / plane * m_shape.channels * plane + pixel % plane;
    }
    return true;
  }

  Lap runFrame(const Task& task) override {
    task.throwIfCancelled();
    Stopwatch watch;
    BevMap& map = nextMap();
    map.counts = m_counts;
    const std::size_t cells = map.grid.cells();
    const Chunks parts = Chunks::ofSize(cells, 16384);
    m_threads.run([&] {
      parallelFor(map.channels() * parts.count(), [&](std::size_t item) {
        const std::size_t channel = item / parts.count();
        const float* from = &m_job.features->values[channel % m_shape.channels * m_shape.perCamera()];
        const std::uint32_t* sources = &m_sources[channel / m_shape.channels * cells];
        float* to = &map.features.values[channel * cells];
        for (std::size_t cell = parts.begin(item % parts.count()), end = parts.end(item % parts.count());
             cell < end; ++cell)
          to[cell] = sources[cell] == kUnseen ? 0 : from[sources[cell]];
      });
    });
    watch.endStage("pool");
    return watch.lap();
  }

  std::size_t memoryBytes() const override {
    return sizeof(float) * (m_sources.size() + result()->features.values.size());
  }

private:
  static constexpr std::uint32_t kUnseen = ~0U;

  ThreadLimit m_threads;
  FeatureShape m_shape;
  Buffer<std::uint32_t> m_counts;

  /// For each cell of each level, where its first channel is among the features.
  Buffer<std::uint32_t> m_sources;
};

}  // namespace

std::unique_ptr<BevRunner> makeLookupRunner(const BevJob& job, int threads) {
  return std::make_unique<LookupRunner>(job, threads);
}

}  // namespace voxelscope
