#pragma once

#include "kernels/sparse/device_book.cuh"
#include "kernels/sparse/padded_layers.cuh"
#include "kernels/sparse/parameter_gradients.hpp"

// The backward pass of the cuda and cuda-fp16 backends. An input's gradient is a forward product with the
// rule book and the weights turned round.
namespace voxelscope::gpu {

/// Column c gets dy's column offset + c / group. If there is a `y`, only where that is above 0.
template <class T>
__global__ void spreadGradient(RowsOf<T> dy, const T* y, unsigned offset, unsigned group, bool adds,
                               RowsOf<T> dx) {
  const PiecePlace own(dx);
  if (own.row >= dx.count) return;
  const bool sameShape = dx.channels == dy.channels;
  const Piece<T> given = sameShape ? dy.piece(own.row, own.column) : Piece<T>{};
  const Piece<T> gate = y != nullptr ? reinterpret_cast<const Piece<T>*>(y)[wideThreadIndex()] : Piece<T>{};
  Piece<T> result = adds ? dx.piece(own.row, own.column) : Piece<T>{};
#pragma unroll
  for (int i = 0; i < Piece<T>::kValues; ++i) {
    const unsigned column = own.column + i;
    const float value = sameShape || column >= dx.channels ? static_cast<float>(given.values[i])
                                                           : dy.at(own.row, offset + column / group);
    if (y == nullptr || static_cast<float>(gate.values[i]) > 0)
      result.values[i] = static_cast<float>(result.values[i]) + value;
  }
  dx.piece(own.row, own.column) = result;
}

/// For each value of a piece of a pool's output, the tap that it came from.
template <class T>
struct alignas(2 * Piece<T>::kValues) Winners {
  std::int16_t taps[Piece<T>::kValues];
};

/// Of inputs that tie the first wins, and none does unless it is above 0.
template <class T>
__global__ void findWinners(BookRows book, RowsOf<T> x, RowsOf<T> y, Winners<T>* winners) {
  const PiecePlace own(y);
  if (own.row >= y.count) return;
  const auto inputs = book.of(static_cast<std::uint32_t>(own.row));
  Piece<T> most{};
  Winners<T> found;
#pragma unroll
  for (std::int16_t& tap : found.taps) tap = -1;
#pragma unroll 4
  for (int tap = 0; tap < book.taps; ++tap) {
    const std::int32_t in = inputs(tap);
    if (in == kNoRow) continue;
    const Piece<T> given = x.piece(in, own.column);
#pragma unroll
    for (int i = 0; i < Piece<T>::kValues; ++i) {
      if (static_cast<float>(given.values[i]) > static_cast<float>(most.values[i]))
        most.values[i] = given.values[i], found.taps[i] = tap;
    }
  }
  winners[wideThreadIndex()] = found;
}

template <class T>
__global__ void unpool(BookRows turned, const Winners<T>* winners, RowsOf<T> dy, RowsOf<T> dx) {
  const PiecePlace own(dx);
  if (own.row >= dx.count) return;
  const auto outputs = turned.of(static_cast<std::uint32_t>(own.row));
  float sums[Piece<T>::kValues]{};
#pragma unroll 4
  for (int tap = 0; tap < turned.taps; ++tap) {
    const std::int32_t out = outputs(tap);
    if (out == kNoRow) continue;
    const Winners<T> won =
        winners[(static_cast<std::size_t>(out) * dy.length + own.column) / Piece<T>::kValues];
    const Piece<T> passed = dy.piece(out, own.column);
#pragma unroll
    for (int i = 0; i < Piece<T>::kValues; ++i)
      sums[i] += won.taps[i] == tap ? static_cast<float>(passed.values[i]) : 0;
  }
  Piece<T> result;
#pragma unroll
  for (int i = 0; i < Piece<T>::kValues; ++i) result.values[i] = sums[i];
  dx.piece(own.row, own.column) = result;
}

/// It refers to a pipeline's job, layers and rule books.
template <class T>
class FusedBackward final : public DeviceBackward {
public:
  FusedBackward(const SparseJob& job, PaddedLayers<T>& layers, const std::vector<DeviceBook>& books)
      : m_job(job),
        m_layers(layers),
        m_books(books),
        m_turned(job.steps.size()),
        m_pairs(job.steps.size()),
        m_gradients(job.steps.size() + 1) {
    for (const SparseStep& step : job.steps)
      m_transposed.emplace_back(step.weights ? step.transposed() : step, layers.instructions);
  }

  void seed(const float* gradient, Timeline& timeline) override {
    const RowsOf<T>& last = m_layers.buffers.back().rows();
    m_gradients.back().load(gradient, placesOf(last.count, last.channels), last.count, timeline.stream());
  }

  void prepareBook(std::size_t index, Timeline& timeline) override {
    const SparseStep& step = m_job.steps[index];
    const BookRows& book = m_books[step.book].rows();
    if (changesSites(step.type)) m_turned[index].turn(book, valueOf(step.from).count, timeline.stream());
    if (step.type == LayerType::Convolution) m_turned[index].sortRows(timeline.stream());
    if (step.weights) m_parameters.listPairs(book.book, book.count, book.taps, m_pairs[step.book], timeline);
  }

  std::array<const float*, 2> reverse(const Reversal& reversal, Timeline& timeline) override {
    const std::size_t index = reversal.step;
    const SparseStep& step = m_job.steps[index];
    const cudaStream_t stream = timeline.stream();
    const RowsOf<T>& x = valueOf(step.from);
    const RowsOf<T>& dy = m_gradients[index + 1].rows();
    if (!hasTaps(step.type) && !step.norm) {
      const T* gate = step.type == LayerType::Relu ? valueOf(index + 1).values : nullptr;
      spread(dy, step.from, reversal.addsToFrom, stream, gate, 0,
             step.type == LayerType::Reduce ? x.channels / dy.channels : 1);
      if (joinsTwo(step.type))
        spread(dy, step.other, reversal.addsToOther, stream, nullptr,
               step.type == LayerType::Concat ? x.channels : 0);
      return {};
    }
    const RowsOf<T>& dx =
        (reversal.addsToFrom ? m_share : m_gradients[step.from]).reshape(x.count, x.channels);
    std::array<const float*, 2> results{};
    if (step.weights) {
      // Neither product needs the other, and at usual sizes neither fills the card.
      const cudaStream_t beside = m_beside.get();
      m_fork.order(stream, beside);
      results[0] = m_parameters.ofWeights(m_pairs[step.book], step, reinterpret_cast<const Summed*>(x.values),
                                          reinterpret_cast<const Summed*>(dy.values), beside);
      if (step.bias) results[1] = m_parameters.ofColumns<T>(dy.values, dy.count, dy.length, {}, beside)[1];
      m_transposed[index].multiply(turnedBook(index), dy, dx, {}, stream);
      m_join.order(beside, stream);
    } else if (step.norm) {
      results = m_parameters.ofColumns<T>(dy.values, dy.count, dy.length,
                                          {m_layers.weights[index].norm(), x.values, dx.values}, stream);
    } else {
      launch(findWinners<T>, dy.pieces(), stream, m_books[index].rows(), x, dy,
             m_winners.reserve(dy.pieces()));
      launch(unpool<T>, dx.pieces(), stream, turnedBook(index), m_winners.data(), dy, dx);
    }
    if (reversal.addsToFrom) spread(dx, step.from, true, stream);
    return results;
  }

  DeviceTensor gradientOf(std::size_t value, Timeline& timeline) override {
    const RowsOf<T>& rows = m_gradients[value].rows();
    return {
        {nullptr, rows.count},
        m_gradients[value].unload(placesOf(rows.count, rows.channels), m_layers.unpadded, timeline.stream())};
  }

  std::size_t memoryBytes() const {
    std::size_t bytes = m_share.bytes() + m_winners.bytes() + m_parameters.memoryBytes();
    for (const RowBuffer<T>& gradient : m_gradients) bytes += gradient.bytes();
    for (std::size_t i = 0; i < m_turned.size(); ++i)
      bytes += m_turned[i].bytes() + m_pairs[i].pairs.bytes() + m_transposed[i].bytes();
    return bytes;
  }

private:
  /// A weight gradient has no kernel for TF32, and takes those values as float32.
  using Summed = std::conditional_t<std::is_same_v<T, Tf32>, float, T>;

  const RowsOf<T>& valueOf(std::size_t value) const { return m_layers.buffers[value].rows(); }

  const BookRows& turnedBook(std::size_t index) const {
    const SparseStep& step = m_job.steps[index];
    if (changesSites(step.type)) return m_turned[index].rows();
    return m_books[step.type == LayerType::Inverse ? step.other - 1 : step.book].rows();
  }

  void spread(const RowsOf<T>& dy, std::size_t value, bool adds, cudaStream_t stream, const T* gate = nullptr,
              unsigned offset = 0, unsigned group = 1) {
    const RowsOf<T>& dx = m_gradients[value].reshape(valueOf(value).count, valueOf(value).channels);
    launch(spreadGradient<T>, dx.pieces(), stream, dy, gate, offset, group, adds, dx);
  }

  const SparseJob& m_job;
  PaddedLayers<T>& m_layers;
  const std::vector<DeviceBook>& m_books;
  std::vector<DeviceWeights<T>> m_transposed;
  std::vector<DeviceBook> m_turned;
  std::vector<PairList> m_pairs;
  /// By value.
  std::vector<RowBuffer<T>> m_gradients;
  /// One layer's part of the gradient of a value that several read.
  RowBuffer<T> m_share;
  Array<Winners<T>> m_winners;
  ParameterGradientSums m_parameters;
  Stream m_beside;
  Event m_fork{cudaEventDisableTiming};
  Event m_join{cudaEventDisableTiming};
};

}  // namespace voxelscope::gpu
