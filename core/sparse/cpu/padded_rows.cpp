#include "core/sparse/cpu/padded_rows.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kRowsPerCopy = 2048;

}  // namespace

void PaddedRows::reshape(std::size_t rows, std::size_t columns) {
  std::tie(count, channels) = std::pair(rows, columns);
  requireMemory(4.0 * static_cast<double>(count * length()), "a layer's output");
  resizeScratch(values, count * length());
}

void PaddedRows::assign(const Tensor& features) {
  reshape(features.shape[0], features.shape[1]);
  parallelForItems(
      count,
      [&](std::size_t i) {
        std::fill(std::copy_n(&features.values[i * channels], channels, (*this)[i]), (*this)[i + 1], 0.0F);
      },
      kRowsPerCopy);
}

Tensor PaddedRows::unpadded() const {
  Tensor features = Tensor::ofShape({count, channels});
  parallelForItems(
      count, [&](std::size_t i) { std::copy_n((*this)[i], channels, &features.values[i * channels]); },
      kRowsPerCopy);
  return features;
}

void forRowBlocks(std::size_t rows, const Task& task,
                  const std::function<void(std::size_t begin, std::size_t end)>& work) {
  Chunks::ofSize(rows, RowPairs::kMost).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    work(begin, end);
  });
}

void applyBook(const RowBlockLayer& layer, const RuleBook& book, const PaddedRows& in, PaddedRows& out,
               const RowFinish& finish, const Task& task, bool adds) {
  forRowBlocks(out.count, task, [&](std::size_t begin, std::size_t end) {
    if (!adds) layer.start(out[begin], end - begin);
    RowPairs pairs;
    for (int tap = 0; tap < book.taps(); ++tap) {
      const std::span<const std::int32_t> rows = book.rowsOf(tap);
      pairs.count = 0;
      for (std::size_t i = begin; i < end; ++i) {
        if (rows[i] != kNoRow) pairs.add(in[rows[i]], out[i]);
      }
      layer.applyTap(tap, pairs);
    }
    finish(out[begin], end - begin);
  });
}

void mixRows(LayerType type, const PaddedRows& in, const PaddedRows& other, PaddedRows& out,
             const RowFinish& finish, const Task& task) {
  forRowBlocks(out.count, task, [&](std::size_t begin, std::size_t end) {
    if (type == LayerType::Add) {
      std::transform(in[begin], in[end], other[begin], out[begin], std::plus());
    } else if (type == LayerType::Concat) {
      for (std::size_t i = begin; i < end; ++i)
        std::fill(std::copy_n(other[i], other.channels, std::copy_n(in[i], in.channels, out[i])), out[i + 1],
                  0.0F);
    } else if (type == LayerType::Reduce) {
      std::fill(out[begin], out[end], 0.0F);
      const std::size_t group = in.channels / out.channels;
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t c = 0; c < in.channels; ++c) out[i][c / group] += in[i][c];
      }
    } else {
      std::copy(in[begin], in[end], out[begin]);
    }
    finish(out[begin], end - begin);
  });
}

}  // namespace voxelscope
