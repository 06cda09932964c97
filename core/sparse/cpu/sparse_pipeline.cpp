#include "core/base/parallel.hpp"
#include "core/sparse/cpu/backward.hpp"

namespace voxelscope {
namespace {

class CpuPipeline final : public HostPipeline {
public:
  explicit CpuPipeline(SparseJob job)
      : m_job(std::move(job)),
        m_layers(m_job.steps.begin(), m_job.steps.end()),
        m_books(m_job.steps.size()),
        m_sites(m_job.levels()),
        m_features(m_job.steps.size() + 1) {
    requireTimely(m_job.expectedMultiplyAdds() / (kCpuMultiplyAddsPerSecond * availableThreads()),
                  "Use a smaller net or a larger voxel");
  }

  void begin(const SparseTensorPtr& input) override {
    m_sites[0] = input->sites;
    m_features[0].assign(*input->features);
  }

  void buildBook(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    if (step.type == LayerType::Inverse)
      return m_books[index].turn(m_books[step.other - 1], m_sites[step.outLevel]->size());
    if (step.makesSites()) m_sites[step.outLevel] = activatedSites(*m_sites[step.level], step, task);
    m_books[index].build(*m_sites[step.level], *m_sites[step.outLevel], step, task);
  }

  void compute(const Operation& operation, const Task& task) override {
    const SparseStep& step = m_job.steps[operation.step];
    const PaddedRows& in = m_features[operation.in];
    PaddedRows& out = m_features[operation.out];
    const RowFinish finish(m_job, operation);
    out.reshape(m_sites[step.outLevel]->size(), step.outChannels);
    if (!hasTaps(step.type)) return mixRows(step.type, in, m_features[operation.other], out, finish, task);
    applyBook(m_layers[operation.step], m_books[step.book], in, out, finish, task);
  }

  SparseTensorPtr output(const Operation& operation) override {
    const SparseStep& step = m_job.steps[operation.step];
    return makeSparseTensor(step.out, m_sites[step.outLevel], m_features[operation.out].unpadded());
  }

  std::size_t memoryBytes() const override {
    std::size_t bytes = m_backward ? m_backward->memoryBytes() : 0;
    for (const PaddedRows& rows : m_features) bytes += rows.values.capacity() * sizeof(float);
    for (std::size_t i = 0; i < m_books.size(); ++i) bytes += m_books[i].bytes() + m_layers[i].bytes();
    return bytes;
  }

  HostBackward* backward() override {
    return m_backward ? &*m_backward : &m_backward.emplace(m_job, m_books, m_features);
  }

private:
  SparseJob m_job;
  std::vector<RowBlockLayer> m_layers;
  std::vector<RuleBook> m_books;
  /// By level, and by buffer.
  std::vector<SitesPtr> m_sites;
  std::vector<PaddedRows> m_features;
  std::optional<CpuBackward> m_backward;
};

}  // namespace

std::unique_ptr<HostPipeline> makeCpuPipeline(const SparseJob& job) {
  return std::make_unique<CpuPipeline>(job);
}

}  // namespace voxelscope
