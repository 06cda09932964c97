#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/sparse/cpu/row_block.hpp"
#include "core/sparse/host_pipeline.hpp"

namespace voxelscope {
namespace {

/// Calls `take(input cell, output cell)` where a run of output cells reads inside the input through a tap.
template <class Take>
void forEachRead(const SparseStep& step, int tap, std::size_t begin, std::size_t end, const Take& take) {
  const Vec3i place = step.window.placeOf(tap);
  for (std::size_t cell = begin; cell < end;) {
    const Site first = step.out.siteOf(static_cast<std::uint32_t>(cell));
    const std::size_t lineEnd = std::min<std::size_t>(end, cell + step.out.shape.x - first.x);
    Site read = step.window.inputOf(first, place);
    const int startX = std::exchange(read.x, 0);
    const std::size_t line = step.in.keyOf(read);
    for (int x = startX; step.in.contains(read) && cell < lineEnd; ++cell, x += step.window.stride.x) {
      if (x >= 0 && x < step.in.shape.x) take(line + x, cell);
    }
    cell = lineEnd;
  }
}

/// Computes every cell of the grid, and keeps a mask of the active ones in place of rule books.
class DensePipeline final : public HostPipeline {
public:
  explicit DensePipeline(SparseJob job)
      : m_job(std::move(job)), m_layers(m_job.steps.begin(), m_job.steps.end()) {
    requireChain(m_job);
    const std::size_t values = requireDenseRoom(m_job, sizeof(float), cpuRowLength, physicalMemory() / 2);
    requireTimely(m_job.denseMultiplyAdds() / (kCpuMultiplyAddsPerSecond * availableThreads()),
                  "Narrow the range");
    m_volume.reserve(values);
    m_next.reserve(values);
  }

  void begin(const SparseTensorPtr& frame) override {
    m_job.input = frame;
    const SparseTensor& input = *frame;
    const std::size_t length = cpuRowLength(input.channels());
    m_mask.assign(static_cast<std::size_t>(input.space.cells()), 0);
    m_volume.resize(m_mask.size() * length);
    parallelForItems(
        m_volume.size(), [data = m_volume.data()](std::size_t i) { data[i] = 0; }, 1U << 20U);
    parallelForItems(input.size(), [&](std::size_t i) {
      const std::size_t cell = input.space.keyOf((*input.sites)[i]);
      m_mask[cell] = 1;
      std::ranges::copy(input.row(i), &m_volume[cell * length]);
    });
  }

  void buildBook(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    if (!changesSites(step.type)) return;
    Buffer<std::uint8_t> mask(static_cast<std::size_t>(step.out.cells()), 0);
    Chunks::ofSize(mask.size(), 16384).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
      task.throwIfCancelled();
      for (int tap = 0; tap < step.window.taps(); ++tap)
        forEachRead(step, tap, begin, end, [&](std::size_t in, std::size_t out) { mask[out] |= m_mask[in]; });
    });
    m_mask = std::move(mask);
  }

  void compute(const Operation& operation, const Task& task) override {
    const std::size_t index = operation.step;
    const SparseStep& step = m_job.steps[index];
    const RowFinish finish(m_job, operation);
    const std::size_t inLength = cpuRowLength(step.inChannels);
    const std::size_t length = cpuRowLength(step.outChannels);
    m_next.resize(m_mask.size() * length);
    Chunks::ofSize(m_mask.size(), RowPairs::kMost)
        .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
          task.throwIfCancelled();
          m_layers[index].start(&m_next[begin * length], end - begin);
          if (!hasTaps(step.type))
            std::copy_n(&m_volume[begin * length], (end - begin) * length, &m_next[begin * length]);
          RowPairs pairs;
          for (int tap = 0; hasTaps(step.type) && tap < step.window.taps(); ++tap) {
            pairs.count = 0;
            forEachRead(step, tap, begin, end, [&](std::size_t in, std::size_t out) {
              pairs.add(&m_volume[in * inLength], &m_next[out * length]);
            });
            m_layers[index].applyTap(tap, pairs);
          }
          finish(&m_next[begin * length], end - begin);
          for (std::size_t cell = begin; cell < end; ++cell) {
            if (m_mask[cell] == 0) std::fill_n(&m_next[cell * length], length, 0.0F);
          }
        });
    m_volume.swap(m_next);
  }

  SparseTensorPtr output(const Operation& operation) override {
    const SparseStep& step = m_job.steps[operation.step];
    const SitesPtr sites = step.outLevel == 0 ? m_job.input->sites : maskedSites(step.out);
    Tensor features = Tensor::ofShape({sites->size(), step.outChannels});
    parallelForItems(sites->size(), [&](std::size_t i) {
      std::copy_n(&m_volume[step.out.keyOf((*sites)[i]) * cpuRowLength(step.outChannels)], step.outChannels,
                  &features.values[i * step.outChannels]);
    });
    return makeSparseTensor(step.out, sites, std::move(features));
  }

  std::size_t memoryBytes() const override {
    return (m_volume.capacity() + m_next.capacity()) * sizeof(float) +
           static_cast<std::size_t>(m_job.input->space.cells());
  }

private:
  SitesPtr maskedSites(const SiteSpace& space) const {
    auto sites = std::make_shared<Buffer<Site>>();
    for (std::size_t cell = 0; cell < m_mask.size(); ++cell) {
      if (m_mask[cell] != 0) sites->push_back(space.siteOf(cell));
    }
    return sites;
  }

  SparseJob m_job;
  std::vector<RowBlockLayer> m_layers;
  Buffer<std::uint8_t> m_mask;
  Buffer<float> m_volume;
  Buffer<float> m_next;
};

}  // namespace

std::unique_ptr<HostPipeline> makeCpuDensePipeline(const SparseJob& job) {
  return std::make_unique<DensePipeline>(job);
}

}  // namespace voxelscope
