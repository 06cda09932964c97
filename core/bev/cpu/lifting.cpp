#include "core/base/parallel.hpp"
#include "core/bev/column_runs.hpp"
#include "core/bev/cpu/runners.hpp"

namespace voxelscope {
namespace {

/// Channels go in groups that fill a cache line, and that the compiler keeps in vector registers.
constexpr std::size_t kGroup = 16;
using Group = std::array<float, kGroup>;

class GatherRunner final : public BevRunner {
public:
  GatherRunner(const BevJob& job, int threads)
      : BevRunner(job),
        m_threads(threads),
        m_shape(job.shape()),
        m_groups((m_shape.channels + kGroup - 1) / kGroup),
        m_byPixel(m_groups * (takesMaxima() ? ColumnRuns{m_shape}.end() : m_shape.pixels()), Group()) {}

  bool buildTable(const Task& task) override {
    m_threads.run([&] { m_table = buildGatherTable(m_job, task); });

    return true;
  }

  Lap runFrame(const Task& task) override {
    Stopwatch watch;
    BevMap& map = nextMap();
    map.counts = m_table.counts;
    m_threads.run([&] {
      Chunks::ofSize(m_shape.pixels(), 256).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        toChannelLast(begin, end);
      });
      watch.endStage("channel-last");
      if (takesMaxima())
        parallelForItems(
            ColumnRuns{m_shape}.countOf(ColumnRuns::kLong),
            [&](std::size_t run) { poolColumn(static_cast<std::uint32_t>(run)); }, 64);
      Chunks::ofSize(m_table.rows(), 64).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        pool(begin, end, map);
      });
    });
    watch.endStage("pool");
    return watch.lap();
  }

  std::size_t memoryBytes() const override {
    return m_table.bytes() + sizeof(Group) * m_byPixel.size() +
           sizeof(float) * result()->features.values.size();
  }

private:
  std::size_t channelsIn(std::size_t group) const {
    return std::min(kGroup, m_shape.channels - group * kGroup);
  }

  bool takesMaxima() const { return m_job.settings.method == BevMethod::LiftMax; }

  void poolColumn(std::uint32_t run) {
    const ColumnRuns runs{m_shape};
    const auto merge = [&](ColumnRuns::Place at, int from, int into) {
      const Group* values = &m_byPixel[runs.numberOf(at, from) * m_groups];
      Group* pooled = &m_byPixel[runs.numberOf(at, into) * m_groups];
      if (at.row % into == 0) std::copy_n(values, m_groups, pooled);
      for (std::size_t group = 0; group < m_groups && at.row % into != 0; ++group) {
#pragma omp simd
        for (std::size_t k = 0; k < kGroup; ++k)
          pooled[group][k] = pooledMax(pooled[group][k], values[group][k]);
      }
    };
    const ColumnRuns::Place start = runs.startOf(run, ColumnRuns::kLong);
    const int end = std::min(m_shape.rows, start.row + ColumnRuns::kLong);
    for (ColumnRuns::Place at = start; at.row < end; ++at.row) merge(at, 1, ColumnRuns::kShort);
    for (ColumnRuns::Place at = start; at.row < end; at.row += ColumnRuns::kShort)
      merge(at, ColumnRuns::kShort, ColumnRuns::kLong);
  }

  void toChannelLast(std::size_t begin, std::size_t end) {
    const std::size_t plane = m_shape.perCamera();
    for (std::size_t group = 0; group < m_groups; ++group) {
      for (std::size_t pixel = begin; pixel < end; ++pixel) {
        const float* from =
            &m_job.features
                 ->values[(pixel / plane * m_shape.channels + group * kGroup) * plane + pixel % plane];
        Group& to = m_byPixel[pixel * m_groups + group];
        for (std::size_t i = 0, count = channelsIn(group); i < count; ++i) to[i] = from[i * plane];
      }
    }
  }

  Group poolGroup(std::size_t row, std::size_t group) const {
    const std::uint32_t begin = m_table.starts[row];
    const std::uint32_t end = m_table.starts[row + 1];
    const auto entry = [&](std::uint32_t i) -> const Group& {
      return m_byPixel[m_table.pixels[i] * m_groups + group];
    };
    Group pooled{};
    if (begin == end) return pooled;
    if (m_job.settings.method == BevMethod::LiftSum) {
      for (std::uint32_t i = begin; i < end; ++i) {
        const float weight = m_job.weights->values[m_table.weights[i]];
        const Group& values = entry(i);
#pragma omp simd
        for (std::size_t k = 0; k < kGroup; ++k) pooled[k] += weight * values[k];
      }
      return pooled;
    }
    // Starting from minus infinity makes this one instruction. A cell that stays there is looked at again.
    pooled.fill(-INFINITY);
    for (std::uint32_t i = begin; i < end; ++i) {
      const Group& values = entry(i);
#pragma omp simd
      for (std::size_t k = 0; k < kGroup; ++k) pooled[k] = values[k] > pooled[k] ? values[k] : pooled[k];
    }
    for (std::size_t k = 0; k < kGroup; ++k) {
      if (pooled[k] == -INFINITY) {
        pooled[k] = NAN;
        for (std::uint32_t i = begin; i < end; ++i) pooled[k] = pooledMax(pooled[k], entry(i)[k]);
      }
      pooled[k] = finishedMax(pooled[k]);
    }
    return pooled;
  }

  void pool(std::size_t begin, std::size_t end, BevMap& map) const {
    const std::size_t cells = map.grid.cells();
    for (std::size_t group = 0; group < m_groups; ++group) {
      for (std::size_t row = begin; row < end; ++row) {
        const Group pooled = poolGroup(row, group);
        float* to = &map.features.values[group * kGroup * cells + row];
        for (std::size_t i = 0, count = channelsIn(group); i < count; ++i) to[i * cells] = pooled[i];
      }
    }
  }

  ThreadLimit m_threads;
  FeatureShape m_shape;
  std::size_t m_groups;

  Buffer<Group> m_byPixel;
  GatherTable m_table;
};

}  // namespace

std::unique_ptr<BevRunner> makeLiftingRunner(const BevJob& job, int threads) {
  return std::make_unique<GatherRunner>(job, threads);
}

}  // namespace voxelscope
