#include "core/sparse/cpu/backward.hpp"

#include "core/base/parallel.hpp"

namespace voxelscope {
namespace {

/// Adds dy^T x over the pairs that these output rows have in one tap. `sums` is [dy's channels, x's length].
void addOuterProducts(std::span<const std::int32_t> inputs, std::size_t begin, std::size_t end,
                      const PaddedRows& x, const PaddedRows& dy, float* sums) {
  constexpr std::size_t kDepth = 96;
  std::vector<float> gathered(kDepth * x.length());
  std::vector<float> turned(dy.channels * kDepth);
  for (std::size_t out = begin; out < end;) {
    std::size_t depth = 0;
    for (; out < end && depth < kDepth; ++out) {
      if (inputs[out] == kNoRow) continue;
      std::copy_n(x[inputs[out]], x.length(), &gathered[depth * x.length()]);
      for (std::size_t to = 0; to < dy.channels; ++to) turned[to * kDepth + depth] = dy[out][to];
      ++depth;
    }
    for (std::size_t to = 0; to < dy.channels;) {
      RowPairs rows;
      for (; to < dy.channels && rows.count < RowPairs::kMost; ++to)
        rows.add(&turned[to * kDepth], sums + to * x.length());
      multiplyRows(rows, gathered.data(), depth, x.length());
    }
  }
}

/// The parts are the same on any number of threads, and are added in order, so the bits are too.
TensorPtr weightGradient(const SparseStep& step, const RuleBook& book, const PaddedRows& x,
                         const PaddedRows& dy, const Task& task) {
  const std::size_t taps = book.taps();
  const std::size_t parts = std::clamp<std::size_t>(dy.count / 4096, 1, std::max<std::size_t>(1, 108 / taps));
  PaddedRows partial;
  partial.reshape(taps * parts * dy.channels, x.channels);
  parallelFor(taps * parts, [&](std::size_t i) {
    task.throwIfCancelled();
    std::fill(partial[i * dy.channels], partial[(i + 1) * dy.channels], 0.0F);
    addOuterProducts(book.rowsOf(static_cast<int>(i / parts)), dy.count * (i % parts) / parts,
                     dy.count * (i % parts + 1) / parts, x, dy, partial[i * dy.channels]);
  });
  Tensor sums{step.weights->shape, Buffer<float>(step.weights->values.size(), 0.0F)};
  for (std::size_t row = 0; row < partial.count; ++row) {
    float* own = &sums.values[(row % dy.channels * taps + row / dy.channels / parts) * x.channels];
    std::transform(own, own + x.channels, partial[row], own, std::plus());
  }
  return std::make_shared<const Tensor>(std::move(sums));
}

template <class Term>
TensorPtr columnSums(const PaddedRows& rows, const Term& term) {
  const Chunks chunks = Chunks::ofSize(rows.count, 4096);
  std::vector<std::vector<double>> parts(chunks.count() + 1, std::vector<double>(rows.channels));
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t c = 0; c < rows.channels; ++c) parts[chunk][c] += term(row, c);
    }
  });
  std::vector<double>& all = parts.back();
  for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk)
    std::ranges::transform(all, parts[chunk], all.begin(), std::plus());
  return std::make_shared<const Tensor>(Tensor{{rows.channels}, {all.begin(), all.end()}});
}

template <class Term>
void addToEach(PaddedRows& dx, const Task& task, const Term& term) {
  forRowBlocks(dx.count, task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      float* own = dx[row];
      for (std::size_t c = 0; c < dx.channels; ++c) own[c] += term(row, c);
    }
  });
}

}  // namespace

CpuBackward::CpuBackward(const SparseJob& job, const std::vector<RuleBook>& books,
                         const std::vector<PaddedRows>& features)
    : m_job(job),
      m_books(books),
      m_features(features),
      m_turned(job.steps.size()),
      m_gradients(job.steps.size() + 1) {
  for (const SparseStep& step : job.steps) m_transposed.emplace_back(step.weights ? step.transposed() : step);
}

void CpuBackward::prepareBook(std::size_t index, const Task&) {
  const SparseStep& step = m_job.steps[index];
  if (step.type == LayerType::Convolution) m_turned[index].turn(m_books[index], m_features[step.from].count);
}

ParameterGradients CpuBackward::reverse(const Reversal& reversal, const Task& task) {
  const std::size_t index = reversal.step;
  const SparseStep& step = m_job.steps[index];
  const PaddedRows& x = m_features[step.from];
  const PaddedRows& dy = m_gradients[index + 1];
  PaddedRows& dx = gradientToAddTo(step.from, reversal.addsToFrom);
  const auto ofBias = [&] {
    return columnSums(dy, [&](std::size_t row, std::size_t c) { return dy[row][c]; });
  };
  if (step.weights) {
    applyBook(m_transposed[index], turnedBook(index), dy, dx, {}, task, true);
    return {weightGradient(step, m_books[step.book], x, dy, task), step.bias ? ofBias() : nullptr};
  }
  if (step.norm) {
    const std::size_t channels = step.outChannels;
    const Buffer<float> table = step.norm->table(channels);
    addToEach(dx, task, [&](std::size_t row, std::size_t c) { return dy[row][c] * table[c]; });
    return {columnSums(dy,
                       [&](std::size_t row, std::size_t c) {
                         return dy[row][c] * (x[row][c] - table[2 * channels + c]) * table[3 * channels + c];
                       }),
            ofBias()};
  }
  if (step.type == LayerType::MaxPool) {
    reversePool(index, dx, task);
  } else {
    reverseRows(reversal, dx, task);
  }
  return {};
}

std::size_t CpuBackward::memoryBytes() const {
  std::size_t bytes = 0;
  for (const PaddedRows& gradient : m_gradients) bytes += gradient.values.capacity() * sizeof(float);
  for (std::size_t i = 0; i < m_turned.size(); ++i) bytes += m_turned[i].bytes() + m_transposed[i].bytes();
  return bytes;
}

const RuleBook& CpuBackward::turnedBook(std::size_t index) const {
  const SparseStep& step = m_job.steps[index];
  if (changesSites(step.type)) return m_turned[index];
  return m_books[step.type == LayerType::Inverse ? step.other - 1 : step.book];
}

PaddedRows& CpuBackward::gradientToAddTo(std::size_t value, bool begun) {
  PaddedRows& gradient = m_gradients[value];
  if (begun) return gradient;
  gradient.reshape(m_features[value].count, m_features[value].channels);
  forRowBlocks(gradient.count, {},
               [&](std::size_t begin, std::size_t end) { std::fill(gradient[begin], gradient[end], 0.0F); });
  return gradient;
}

void CpuBackward::reversePool(std::size_t index, PaddedRows& dx, const Task& task) const {
  const RuleBook& book = m_books[index];
  const PaddedRows& x = m_features[m_job.steps[index].from];
  const PaddedRows& y = m_features[index + 1];
  PaddedRows unclaimed = m_gradients[index + 1];
  // Within one tap no two outputs read the same input, so threads never meet.
  for (int tap = 0; tap < book.taps(); ++tap) {
    forRowBlocks(y.count, task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t out = begin; out < end; ++out) {
        const std::int32_t in = book.rowsOf(tap)[out];
        for (std::size_t c = 0; in != kNoRow && c < dx.channels; ++c) {
          if (x[in][c] == y[out][c] && y[out][c] > 0) dx[in][c] += std::exchange(unclaimed[out][c], 0.0F);
        }
      }
    });
  }
}

void CpuBackward::reverseRows(const Reversal& reversal, PaddedRows& dx, const Task& task) {
  const SparseStep& step = m_job.steps[reversal.step];
  const PaddedRows& y = m_features[reversal.step + 1];
  const PaddedRows& dy = m_gradients[reversal.step + 1];
  if (step.type == LayerType::Relu)
    return addToEach(dx, task, [&](std::size_t row, std::size_t c) {
      const float passed = dy[row][c];
      return y[row][c] > 0 ? passed : 0;
    });
  if (step.type == LayerType::Reduce)
    return addToEach(dx, task,
                     [&, group = step.inChannels / step.outChannels](std::size_t row, std::size_t c) {
                       return dy[row][c / group];
                     });
  addToEach(dx, task, [&](std::size_t row, std::size_t c) { return dy[row][c]; });
  const std::size_t offset = step.type == LayerType::Concat ? step.inChannels : 0;
  addToEach(gradientToAddTo(step.other, reversal.addsToOther), task,
            [&](std::size_t row, std::size_t c) { return dy[row][offset + c]; });
}

}  // namespace voxelscope
