// Sparse convolution as it is defined, to be read and to be tested against.

#include "core/sparse/host_pipeline.hpp"

#include <map>
#include <set>

namespace voxelscope {
namespace {

class ReferencePipeline final : public HostPipeline {
public:
  explicit ReferencePipeline(SparseJob job) : m_job(std::move(job)), m_books(m_job.steps.size()) {
    constexpr double kMultiplyAddsPerSecond = 1.5e9;
    requireTimely(m_job.expectedMultiplyAdds() / kMultiplyAddsPerSecond,
                  "Use another backend or a smaller net");
  }

  void begin(const SparseTensorPtr& input) override { m_tensor = input; }

  void buildBook(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    const Buffer<Site>& inputs = *m_tensor->sites;
    Book& book = m_books[index] = {changesSites(step.type) ? activated(step, task) : m_tensor->sites, {}};

    std::map<std::uint64_t, std::size_t> rows;
    for (std::size_t row = 0; row < inputs.size(); ++row) rows[step.in.keyOf(inputs[row])] = row;
    for (int tap = 0; tap < step.window.taps(); ++tap) {
      task.throwIfCancelled();
      for (std::size_t out = 0; out < book.outputs->size(); ++out) {
        const Site read = step.window.inputOf((*book.outputs)[out], step.window.placeOf(tap));
        const auto found = step.in.contains(read) ? rows.find(step.in.keyOf(read)) : rows.end();
        if (found != rows.end()) book.pairs.push_back({tap, found->second, out});
      }
    }
  }

  void compute(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    if (step.type == LayerType::Relu) {
      Tensor rectified = *m_tensor->features;
      for (float& value : rectified.values) value = value > 0 ? value : 0;
      m_tensor = makeSparseTensor(step.out, m_tensor->sites, std::move(rectified));
      return;
    }
    const Book& book = m_books[step.book];
    Tensor result = Tensor::ofShape({book.outputs->size(), step.outChannels});
    // A pool starts from 0 too, as spconv's does.
    std::vector<double> sums(result.values.size(), 0);
    for (const auto& [tap, in, out] : book.pairs) {
      task.throwIfCancelled();
      const std::span<const float> x = m_tensor->row(in);
      for (std::size_t to = 0; to < step.outChannels; ++to) {
        double& y = sums[out * step.outChannels + to];
        if (step.type == LayerType::MaxPool) {
          y = x[to] > y ? x[to] : y;
        } else {
          for (std::size_t from = 0; from < x.size(); ++from)
            y += double{step.weight(to, tap, from)} * x[from];
        }
      }
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
      result.values[i] =
          static_cast<float>(sums[i] + (step.bias ? step.bias->values[i % step.outChannels] : 0));
    m_tensor = makeSparseTensor(step.out, book.outputs, std::move(result));
  }

  SparseTensorPtr output(std::size_t) override { return m_tensor; }

  std::size_t memoryBytes() const override {
    std::size_t bytes = m_tensor->features->values.size() * sizeof(float);
    for (const Book& book : m_books) bytes += book.pairs.size() * sizeof(Pair);
    return bytes;
  }

private:
  struct Pair {
    int tap;
    std::size_t in;
    std::size_t out;
  };

  struct Book {
    SitesPtr outputs;
    std::vector<Pair> pairs;
  };

  SitesPtr activated(const SparseStep& step, const Task& task) const {
    std::set<std::uint64_t> keys;
    for (const Site in : *m_tensor->sites) {
      task.throwIfCancelled();
      step.window.forEachOutput(in, step.out, [&](Site out) { keys.insert(step.out.keyOf(out)); });
    }
    auto sites = std::make_shared<Buffer<Site>>();
    for (const std::uint64_t key : keys) sites->push_back(step.out.siteOf(key));
    return sites;
  }

  SparseJob m_job;
  std::vector<Book> m_books;
  SparseTensorPtr m_tensor;
};

}  // namespace

std::unique_ptr<HostPipeline> makeReferencePipeline(const SparseJob& job) {
  return std::make_unique<ReferencePipeline>(job);
}

}  // namespace voxelscope
