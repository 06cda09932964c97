#pragma once

#include "core/base/time_limit.hpp"
#include "core/sparse/backend.hpp"

namespace voxelscope {

/// Of one thread. It only has to tell minutes from hours.
inline constexpr double kCpuMultiplyAddsPerSecond = 3e10;

/// It follows a forward pass that was Watched::ForBackward.
class HostBackward {
public:
  virtual ~HostBackward() = default;

  virtual void seed(const Tensor& gradient) = 0;
  virtual void prepareBook(std::size_t, const Task&) {}
  virtual ParameterGradients reverse(const Reversal& reversal, const Task& task) = 0;
  virtual Tensor gradientOf(std::size_t value) const = 0;
};

/// The work of one CPU backend, in the order that the runner calls for it. The runner does the timing.
class HostPipeline {
public:
  virtual ~HostPipeline() = default;

  /// Takes the input into its own layout.
  virtual void begin(const SparseTensorPtr& input) = 0;
  virtual void buildBook(std::size_t step, const Task& task) = 0;
  virtual void compute(const Operation& operation, const Task& task) = 0;
  /// Of the one that was computed last.
  virtual SparseTensorPtr output(const Operation& operation) = 0;
  virtual std::size_t memoryBytes() const = 0;
  /// Null if it has none. It lasts as long as the pipeline.
  virtual HostBackward* backward() { return nullptr; }
};

std::unique_ptr<HostPipeline> makeReferencePipeline(const SparseJob& job);
std::unique_ptr<HostPipeline> makeCpuPipeline(const SparseJob& job);
std::unique_ptr<HostPipeline> makeCpuDensePipeline(const SparseJob& job);

std::unique_ptr<SparseRunner> makeHostRunner(const SparseJob& job, int threads,
                                             std::unique_ptr<HostPipeline> pipeline);

}  // namespace voxelscope
