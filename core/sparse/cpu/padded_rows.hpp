#pragma once

#include "core/sparse/cpu/row_block.hpp"
#include "core/sparse/rule_book.hpp"

// Whole layers on the CPU's padded rows, on all threads.
namespace voxelscope {

struct PaddedRows {
  std::size_t count = 0;
  std::size_t channels = 0;
  Buffer<float> values = {};

  std::size_t length() const { return cpuRowLength(channels); }
  float* operator[](std::size_t row) { return values.data() + row * length(); }
  const float* operator[](std::size_t row) const { return values.data() + row * length(); }

  /// The values are left unwritten.
  void reshape(std::size_t rows, std::size_t columns);
  void assign(const Tensor& features);
  Tensor unpadded() const;
};

/// Calls `work` with runs of rows that are few enough to stay in the cache.
void forRowBlocks(std::size_t rows, const Task& task,
                  const std::function<void(std::size_t begin, std::size_t end)>& work);

/// `out` must have its shape. With `adds`, what it holds stands in for the bias.
void applyBook(const RowBlockLayer& layer, const RuleBook& book, const PaddedRows& in, PaddedRows& out,
               const RowFinish& finish, const Task& task, bool adds = false);

/// For a step with no taps. `out` must have its shape.
void mixRows(LayerType type, const PaddedRows& in, const PaddedRows& other, PaddedRows& out,
             const RowFinish& finish, const Task& task);

}  // namespace voxelscope
