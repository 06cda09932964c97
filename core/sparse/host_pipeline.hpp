#pragma once

#include "core/base/time_limit.hpp"
#include "core/sparse/backend.hpp"

namespace voxelscope {

/// Of one thread. It only has to tell minutes from hours.
inline constexpr double kCpuMultiplyAddsPerSecond = 3e10;

/// The work of one CPU backend, in the order that the runner calls for it. The runner does the timing.
class HostPipeline {
public:
  virtual ~HostPipeline() = default;

  /// Takes the input into its own layout.
  virtual void begin(const SparseTensorPtr& input) = 0;
  virtual void buildBook(std::size_t step, const Task& task) = 0;
  virtual void compute(std::size_t step, const Task& task) = 0;
  /// Of the step that was computed last.
  virtual SparseTensorPtr output(std::size_t step) = 0;
  virtual std::size_t memoryBytes() const = 0;
};

std::unique_ptr<HostPipeline> makeReferencePipeline(const SparseJob& job);
std::unique_ptr<HostPipeline> makeCpuPipeline(const SparseJob& job);
std::unique_ptr<HostPipeline> makeCpuDensePipeline(const SparseJob& job);

std::unique_ptr<SparseRunner> makeHostRunner(const SparseJob& job, int threads,
                                             std::unique_ptr<HostPipeline> pipeline);

}  // namespace voxelscope
