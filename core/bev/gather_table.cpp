#include "core/bev/gather_table.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/bev/column_runs.hpp"

namespace voxelscope {
namespace {

GatherTable lookupTable(const BevJob& job, const Task& task) {
  const std::uint32_t cells = job.settings.grid().cells();
  const VoxelLookup lookup(job);
  std::vector<std::optional<std::uint32_t>> found(std::size_t{job.levels()} * cells);
  parallelForItems(
      found.size(),
      [&](std::size_t row) {
        task.throwIfCancelled();
        found[row] = lookup(static_cast<std::uint32_t>(row / cells), static_cast<std::uint32_t>(row % cells));
      },
      4096);
  GatherTable table{{0}, {}, {}, Buffer<std::uint32_t>(cells, 0)};
  for (std::size_t row = 0; row < found.size(); ++row) {
    if (const auto pixel = found[row]) {
      table.pixels.push_back(*pixel);
      ++table.counts[row % cells];
    }
    table.starts.push_back(static_cast<std::uint32_t>(table.pixels.size()));
  }
  return table;
}

/// A counting sort of the samples by cell, in which each thread counts and then places its own pixels.
class LiftTableBuilder {
public:
  explicit LiftTableBuilder(const BevJob& job)
      : m_job(job),
        m_grid(job.settings.grid()),
        m_shape(job.shape()),
        m_depths(job.settings.depthSamples()),
        m_weighted(job.settings.method == BevMethod::LiftSum),
        m_chunks(Chunks::perThread(m_shape.pixels(),
                                   std::max<std::size_t>(256, m_grid.cells() / m_depths.size()))),
        m_tallies(m_chunks.count()) {}

  GatherTable build(const Task& task) {
    requireMemory(12.0 * m_shape.pixels() * static_cast<double>(m_depths.size()), "the table of samples");
    m_cells.resize(m_shape.pixels() * m_depths.size());
    m_chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
      count(m_tallies[chunk], begin, end, task);
    });

    GatherTable table{
        Buffer<std::uint32_t>(m_grid.cells() + 1), {}, {}, Buffer<std::uint32_t>(m_grid.cells(), 0)};
    std::uint32_t entries = 0;
    for (std::uint32_t cell = 0; cell < m_grid.cells(); ++cell) {
      table.starts[cell] = entries;
      for (std::vector<Tally>& tallies : m_tallies) {
        table.counts[cell] += tallies[cell].samples;
        entries += std::exchange(tallies[cell].entries, entries);
      }
    }
    table.starts.back() = entries;
    table.pixels.resize(entries);
    table.weights.resize(m_weighted ? entries : 0);
    m_chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
      place(m_tallies[chunk], begin, end, table);
    });
    return table;
  }

private:
  struct Tally {
    std::uint32_t samples = 0;
    /// First their number, and then the place of the next.
    std::uint32_t entries = 0;
  };

  void count(std::vector<Tally>& tallies, std::size_t begin, std::size_t end, const Task& task) {
    tallies.resize(m_grid.cells());
    for (auto pixel = static_cast<std::uint32_t>(begin); pixel < end; ++pixel) {
      task.throwIfCancelled();
      const Pose toLidar = m_job.rig->cameras[pixel / m_shape.perCamera()].optics.toLidar;
      const Vec3d ray = m_job.rayOf(pixel);
      std::uint32_t last = BevGrid::kOutside;
      for (std::size_t depth = 0; depth < m_depths.size(); ++depth) {
        const std::uint32_t cell = m_grid.cellOf(sampleAt(toLidar, ray, m_depths[depth]));
        const bool entry = cell != BevGrid::kOutside && (m_weighted || cell != last);
        if (cell != BevGrid::kOutside) ++tallies[cell].samples;
        if (entry) ++tallies[cell].entries;
        m_cells[pixel * m_depths.size() + depth] = entry ? cell : BevGrid::kOutside;
        last = cell;
      }
    }
  }

  void place(std::vector<Tally>& tallies, std::size_t begin, std::size_t end, GatherTable& table) const {
    const std::size_t perCamera = m_shape.perCamera();
    for (std::size_t pixel = begin; pixel < end; ++pixel) {
      const std::size_t firstWeight = pixel / perCamera * m_depths.size() * perCamera + pixel % perCamera;
      for (std::size_t depth = 0; depth < m_depths.size(); ++depth) {
        const std::uint32_t cell = m_cells[pixel * m_depths.size() + depth];
        if (cell == BevGrid::kOutside) continue;
        const std::uint32_t entry = tallies[cell].entries++;
        table.pixels[entry] = static_cast<std::uint32_t>(pixel);
        if (m_weighted) table.weights[entry] = static_cast<std::uint32_t>(firstWeight + depth * perCamera);
      }
    }
  }

  const BevJob& m_job;
  BevGrid m_grid;
  FeatureShape m_shape;
  std::vector<double> m_depths;
  bool m_weighted;
  Chunks m_chunks;
  std::vector<std::vector<Tally>> m_tallies;
  Buffer<std::uint32_t> m_cells;
};

}  // namespace

GatherTable buildGatherTable(const BevJob& job, const Task& task) {
  GatherTable table = job.settings.lifts() ? LiftTableBuilder(job).build(task) : lookupTable(job, task);
  if (job.settings.method == BevMethod::LiftMax) useColumnRuns(table, {job.shape()}, task);
  return table;
}

}  // namespace voxelscope
