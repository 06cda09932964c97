#include "core/base/parallel.hpp"
#include "core/bev/cpu/runners.hpp"
#include "core/bev/pillar.hpp"

namespace voxelscope {
namespace {

/// Each thread sums the points of its own cells, so there are no locks, and the order of the sums is the
/// cloud's.
class PillarRunner final : public BevRunner {
public:
  PillarRunner(const BevJob& job, int threads)
      : BevRunner(job), m_threads(threads), m_sums(job.settings.grid().cells()) {}

  Lap runFrame(const Task& task) override {
    Stopwatch watch;
    BevMap& map = nextMap();
    const Cloud& cloud = *m_job.rig->sweep;
    resizeScratch(m_cells, cloud.points.size());
    const BevGrid grid = map.grid;
    m_threads.run([&] {
      parallelForItems(m_cells.size(), [&](std::size_t i) { m_cells[i] = grid.cellOf(cloud.position(i)); });
      Chunks::perThread(grid.cells(), 1024).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        std::fill(m_sums.data() + begin, m_sums.data() + end, PillarSums{});
        for (std::size_t i = 0; i < m_cells.size(); ++i) {
          if (const std::uint32_t cell = m_cells[i]; cell >= begin && cell < end)
            m_sums[cell].add(PillarSums::of(cloud.position(i) - grid.pointIn(cell, 0.5, grid.zMin),
                                            m_job.weights->values[i]));
        }
      });
      watch.endStage("sum");
      parallelForItems(
          grid.cells(),
          [&](std::size_t cell) {
            map.counts[cell] = finishPillar(grid, m_sums.data(), static_cast<std::uint32_t>(cell),
                                            map.features.values.data());
          },
          1024);
    });
    watch.endStage("pillars");
    return watch.lap();
  }

  std::size_t memoryBytes() const override {
    return sizeof(PillarSums) * m_sums.size() +
           sizeof(float) * (m_cells.size() + result()->features.values.size());
  }

private:
  ThreadLimit m_threads;

  Buffer<std::uint32_t> m_cells;
  Buffer<PillarSums> m_sums;
};

}  // namespace

std::unique_ptr<BevRunner> makePillarRunner(const BevJob& job, int threads) {
  return std::make_unique<PillarRunner>(job, threads);
}

}  // namespace voxelscope
