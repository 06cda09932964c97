// Sparse layers and their gradients as they are defined, to be read and to be tested against.

#include "core/sparse/host_pipeline.hpp"

#include <map>
#include <set>

namespace voxelscope {
namespace {

using enum LayerType;
using Sums = std::vector<double>;

struct Pair {
  int tap;
  std::size_t in;
  std::size_t out;
};

Tensor rounded(const Sums& sums, std::vector<std::size_t> shape) {
  return {std::move(shape), {sums.begin(), sums.end()}};
}

/// For a layer with no taps, calls `visit(operand, place in it, place in the output)` for all that is summed.
template <class Visit>
void forEachTerm(const SparseStep& step, std::size_t rows, const Visit& visit) {
  const std::size_t group = step.type == Reduce ? step.inChannels / step.outChannels : 1;
  const std::size_t offset = step.type == Concat ? step.inChannels : 0;
  const std::size_t second = joinsTwo(step.type) ? step.outChannels - offset : 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t c = 0; c < step.inChannels; ++c)
      visit(0, row * step.inChannels + c, row * step.outChannels + c / group);
    for (std::size_t c = 0; c < second; ++c) visit(1, row * second + c, row * step.outChannels + offset + c);
  }
}

class ReferencePipeline final : public HostPipeline, public HostBackward {
public:
  explicit ReferencePipeline(SparseJob job)
      : m_job(std::move(job)),
        m_books(m_job.steps.size()),
        m_sites(m_job.levels()),
        m_features(m_job.steps.size() + 1) {
    constexpr double kMultiplyAddsPerSecond = 1.5e9;
    requireTimely(m_job.expectedMultiplyAdds() / kMultiplyAddsPerSecond,
                  "Use another backend or a smaller net");
  }

  void begin(const SparseTensorPtr& input) override {
    std::tie(m_sites[0], m_features[0]) = std::pair(input->sites, input->features);
  }

  void buildBook(std::size_t index, const Task& task) override {
    const SparseStep& step = m_job.steps[index];
    std::vector<Pair>& pairs = m_books[index] = {};
    if (step.type == Inverse) {
      for (const auto& [tap, in, out] : m_books[step.other - 1]) pairs.push_back({tap, out, in});
      return;
    }
    if (step.makesSites()) m_sites[step.outLevel] = activated(step, task);
    const Buffer<Site>& inputs = *m_sites[step.level];
    const Buffer<Site>& outputs = *m_sites[step.outLevel];
    std::map<std::uint64_t, std::size_t> rows;
    for (std::size_t row = 0; row < inputs.size(); ++row) rows[step.in.keyOf(inputs[row])] = row;
    for (int tap = 0; tap < step.window.taps(); ++tap) {
      task.throwIfCancelled();
      for (std::size_t out = 0; out < outputs.size(); ++out) {
        const Site read = step.window.inputOf(outputs[out], step.window.placeOf(tap));
        const auto found = step.in.contains(read) ? rows.find(step.in.keyOf(read)) : rows.end();
        if (found != rows.end()) pairs.push_back({tap, found->second, out});
      }
    }
  }

  void compute(const Operation& operation, const Task& task) override {
    const SparseStep& step = m_job.steps[operation.step];
    const std::size_t rows = m_sites[step.outLevel]->size();
    const std::array inputs{m_features[operation.in], m_features[operation.other]};
    // A pool starts from 0 too, as spconv's does.
    Sums sums(rows * step.outChannels, 0);
    for (const auto& [tap, in, out] : m_books[step.book]) {
      task.throwIfCancelled();
      const float* x = &inputs[0]->values[in * step.inChannels];
      for (std::size_t to = 0; to < step.outChannels; ++to) {
        double& y = sums[out * step.outChannels + to];
        if (step.type == MaxPool) {
          y = x[to] > y ? x[to] : y;
        } else {
          for (std::size_t from = 0; from < step.inChannels; ++from)
            y += double{step.weight(to, tap, from)} * x[from];
        }
      }
    }
    if (!hasTaps(step.type))
      forEachTerm(step, rows, [&](int operand, std::size_t in, std::size_t out) {
        sums[out] += inputs.at(operand)->values[in];
      });
    const std::optional<Normalisation> norm =
        operation.norm ? m_job.steps[*operation.norm].norm : std::nullopt;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::size_t c = i % step.outChannels;
      if (step.bias) sums[i] += step.bias->values[c];
      if (norm)
        sums[i] = (sums[i] - norm->mean->values[c]) / norm->deviation(c) * norm->gamma->values[c] +
                  norm->beta->values[c];
      if (operation.rectifies) sums[i] = sums[i] > 0 ? sums[i] : 0;
    }
    m_features[operation.out] = std::make_shared<const Tensor>(rounded(sums, {rows, step.outChannels}));
  }

  SparseTensorPtr output(const Operation& operation) override {
    const SparseStep& step = m_job.steps[operation.step];
    return std::make_shared<const SparseTensor>(
        SparseTensor{step.out, m_sites[step.outLevel], m_features[operation.out]});
  }

  std::size_t memoryBytes() const override {
    std::size_t bytes = 0;
    for (const TensorPtr& features : m_features)
      bytes += features ? features->values.size() * sizeof(float) : 0;
    for (const Sums& gradient : m_gradients) bytes += gradient.size() * sizeof(double);
    for (const std::vector<Pair>& book : m_books) bytes += book.size() * sizeof(Pair);
    return bytes;
  }

  HostBackward* backward() override { return this; }

  void seed(const Tensor& gradient) override {
    m_gradients.clear();
    for (const TensorPtr& features : m_features) m_gradients.emplace_back(features->values.size(), 0);
    m_gradients.back().assign(gradient.values.begin(), gradient.values.end());
  }

  ParameterGradients reverse(const Reversal& reversal, const Task& task) override {
    const SparseStep& step = m_job.steps[reversal.step];
    const Sums& dy = m_gradients[reversal.step + 1];
    const Buffer<float>& y = m_features[reversal.step + 1]->values;
    const Buffer<float>& x = m_features[step.from]->values;
    const std::size_t channels = step.outChannels;
    const std::optional<Normalisation>& norm = step.norm;
    Sums ofWeights(step.weights ? step.weights->values.size() : channels, 0);
    Sums ofBias(channels, 0);
    for (std::size_t i = 0; i < dy.size(); ++i) ofBias[i % channels] += dy[i];
    Sums unclaimed = dy;
    for (const Pair& pair : m_books[step.book]) {
      task.throwIfCancelled();
      reversePair(reversal.step, pair, &unclaimed[pair.out * channels], ofWeights);
    }
    if (!hasTaps(step.type))
      forEachTerm(step, y.size() / channels, [&](int operand, std::size_t in, std::size_t out) {
        const std::size_t c = out % channels;
        if (norm) ofWeights[c] += dy[out] * (double{x[in]} - norm->mean->values[c]) / norm->deviation(c);
        if (step.type != Relu || y[out] > 0)
          m_gradients[operand == 0 ? step.from : step.other][in] += dy[out] * (norm ? norm->scale(c) : 1);
      });
    if (!step.weights && !norm) return {};
    return {std::make_shared<const Tensor>(
                rounded(ofWeights, norm ? std::vector{channels} : step.weights->shape)),
            norm || step.bias ? std::make_shared<const Tensor>(rounded(ofBias, {channels})) : nullptr};
  }

  Tensor gradientOf(std::size_t value) const override {
    return rounded(m_gradients[value], m_features[value]->shape);
  }

private:
  void reversePair(std::size_t index, const Pair& pair, double* dy, Sums& ofWeights) {
    const SparseStep& step = m_job.steps[index];
    const float* x = &m_features[step.from]->values[pair.in * step.inChannels];
    const float* y = &m_features[index + 1]->values[pair.out * step.outChannels];
    double* dx = &m_gradients[step.from][pair.in * step.inChannels];
    for (std::size_t to = 0; to < step.outChannels; ++to) {
      // Of inputs that tie for the maximum, the first takes the gradient, as in PyTorch.
      if (step.type == MaxPool && x[to] == y[to] && y[to] > 0) dx[to] += std::exchange(dy[to], 0);
      for (std::size_t from = 0; step.weights && from < step.inChannels; ++from) {
        dx[from] += dy[to] * step.weight(to, pair.tap, from);
        ofWeights[(to * step.window.taps() + pair.tap) * step.inChannels + from] += dy[to] * x[from];
      }
    }
  }

  SitesPtr activated(const SparseStep& step, const Task& task) const {
    std::set<std::uint64_t> keys;
    for (const Site in : *m_sites[step.level]) {
      task.throwIfCancelled();
      step.window.forEachOutput(in, step.out, [&](Site out) { keys.insert(step.out.keyOf(out)); });
    }
    auto sites = std::make_shared<Buffer<Site>>();
    for (const std::uint64_t key : keys) sites->push_back(step.out.siteOf(key));
    return sites;
  }

  SparseJob m_job;
  std::vector<std::vector<Pair>> m_books;
  /// By level, by buffer and by value.
  std::vector<SitesPtr> m_sites;
  std::vector<TensorPtr> m_features;
  std::vector<Sums> m_gradients;
};

}  // namespace

std::unique_ptr<HostPipeline> makeReferencePipeline(const SparseJob& job) {
  return std::make_unique<ReferencePipeline>(job);
}

}  // namespace voxelscope
