#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/sparse/cpu/row_block.hpp"
#include "core/sparse/host_pipeline.hpp"
#include "core/sparse/rule_book.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kRowsPerCopy = 2048;

class CpuPipeline final : public HostPipeline {
public:
  explicit CpuPipeline(SparseJob job)
      : m_job(std::move(job)), m_layers(m_job.steps.begin(), m_job.steps.end()), m_books(m_job.steps.size()) {
    requireTimely(m_job.expectedMultiplyAdds() / (kCpuMultiplyAddsPerSecond * availableThreads()),
                  "Use a smaller net or a larger voxel");
  }

  void begin(const SparseTensorPtr& frame) override {
    m_job.input = frame;
    const SparseTensor& input = *frame;
    const std::size_t length = cpuRowLength(input.channels());
    m_sites = input.sites;

    resizeScratch(m_features, input.size() * length);
    parallelForItems(
        input.size(),
        [&](std::size_t i) {
          float* row = &m_features[i * length];
          std::fill(std::ranges::copy(input.row(i), row).out, row + length, 0.0F);
        },
        kRowsPerCopy);
  }

  void buildBook(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    const SitesPtr inputs = m_sites;
    if (changesSites(step.type)) m_sites = activatedSites(*inputs, step, task);
    m_books[index].build(*inputs, *m_sites, step, task);
  }

  void compute(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    if (step.type == LayerType::Relu) return rectify(m_features);
    const std::size_t inLength = cpuRowLength(step.inChannels);
    const std::size_t length = cpuRowLength(step.outChannels);
    requireMemory(4.0 * static_cast<double>(m_sites->size() * length), "a layer's output");
    resizeScratch(m_next, m_sites->size() * length);
    Chunks::ofSize(m_sites->size(), RowPairs::kMost)
        .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
          task.throwIfCancelled();
          m_layers[index].start(m_next.data() + begin * length, end - begin);
          RowPairs pairs;
          for (int tap = 0; tap < step.window.taps(); ++tap) {
            const std::span<const std::int32_t> rows = m_books[step.book].rowsOf(tap);
            pairs.count = 0;
            for (std::size_t i = begin; i < end; ++i) {
              if (rows[i] != kNoRow) pairs.add(&m_features[rows[i] * inLength], &m_next[i * length]);
            }
            m_layers[index].applyTap(tap, pairs);
          }
        });
    m_features.swap(m_next);
  }

  SparseTensorPtr output(std::size_t index) override {
    const std::size_t channels = m_job.steps[index].outChannels;
    Tensor features = Tensor::ofShape({m_sites->size(), channels});
    parallelForItems(
        m_sites->size(),
        [&](std::size_t i) {
          std::copy_n(&m_features[i * cpuRowLength(channels)], channels, &features.values[i * channels]);
        },
        kRowsPerCopy);
    return makeSparseTensor(m_job.steps[index].out, m_sites, std::move(features));
  }

  std::size_t memoryBytes() const override {
    std::size_t bytes = (m_features.capacity() + m_next.capacity()) * sizeof(float);
    for (std::size_t i = 0; i < m_books.size(); ++i) bytes += m_books[i].bytes() + m_layers[i].bytes();
    return bytes;
  }

private:
  SparseJob m_job;
  std::vector<RowBlockLayer> m_layers;
  std::vector<RuleBook> m_books;
  SitesPtr m_sites;

  Buffer<float> m_features;
  Buffer<float> m_next;
};

}  // namespace

std::unique_ptr<HostPipeline> makeCpuPipeline(const SparseJob& job) {
  return std::make_unique<CpuPipeline>(job);
}

}  // namespace voxelscope
