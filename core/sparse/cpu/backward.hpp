#pragma once

#include "core/sparse/cpu/padded_rows.hpp"
#include "core/sparse/host_pipeline.hpp"

namespace voxelscope {

/// It refers to a pipeline's job, its rule books by step, and its features by value.
class CpuBackward final : public HostBackward {
public:
  CpuBackward(const SparseJob& job, const std::vector<RuleBook>& books,
              const std::vector<PaddedRows>& features);

  void seed(const Tensor& gradient) override { m_gradients.back().assign(gradient); }
  void prepareBook(std::size_t index, const Task& task) override;
  ParameterGradients reverse(const Reversal& reversal, const Task& task) override;
  Tensor gradientOf(std::size_t value) const override { return m_gradients[value].unpadded(); }
  std::size_t memoryBytes() const;

private:
  /// The book that leads from a step's outputs to its inputs.
  const RuleBook& turnedBook(std::size_t index) const;
  PaddedRows& gradientToAddTo(std::size_t value, bool begun);
  void reversePool(std::size_t index, PaddedRows& dx, const Task& task) const;
  void reverseRows(const Reversal& reversal, PaddedRows& dx, const Task& task);

  const SparseJob& m_job;
  const std::vector<RuleBook>& m_books;
  const std::vector<PaddedRows>& m_features;
  std::vector<RowBlockLayer> m_transposed;
  std::vector<RuleBook> m_turned;
  std::vector<PaddedRows> m_gradients;
};

}  // namespace voxelscope
