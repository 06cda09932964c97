#pragma once

#include "core/sparse/job.hpp"
#include "core/timing/passes.hpp"

namespace voxelscope {

/// The name of a stage that is one layer's rule book, or its arithmetic.
std::string layerStage(std::size_t step, bool book);

class SparseGpuPasses : public TransferPasses {
public:
  /// A layerStage() for each rule book and each layer, timed alone by CUDA events with the L2 cache flushed.
  virtual Lap layerStages() = 0;
};

/// A backend bound to one job. One thread at a time may use it.
class SparseRunner {
public:
  virtual ~SparseRunner() = default;

  /// From host input to the last layer's output on the host, rule books included. On a CPU its stages
  /// include the layerStage()s.
  virtual Lap run(const Task& task) = 0;
  /// Runs too, and keeps every layer's output.
  virtual std::vector<SparseTensorPtr> outputs(const Task& task) = 0;
  /// Of its buffers and rule books; for a GPU backend, those on the device.
  virtual std::size_t memoryBytes() const = 0;
  virtual SparseGpuPasses* gpuPasses() { return nullptr; }
};

struct SparseBackend {
  using Processor = voxelscope::Processor;

  std::string name;
  Processor processor = Processor::OneThread;
  /// Throws Declined if this backend cannot do it.
  std::function<std::unique_ptr<SparseRunner>(const SparseJob& job, int threads)> prepare;
  std::string description;
  /// The dense backend of the same processor and precision, which a dense one is itself.
  std::string rival;
  /// Why it cannot run on this machine; empty if it can.
  std::string unavailable = {};

  bool dense() const { return rival == name; }
  bool half() const { return name.ends_with("fp16"); }
};

/// The backends that need no GPU, from the fastest.
std::vector<SparseBackend> hostSparseBackends();

/// Throws Declined, with the memory that it would need, unless two dense volumes fit in `available` bytes.
/// Returns the most values that one holds. `padded` gives the channels that are stored for so many.
std::size_t requireDenseRoom(const SparseJob& job, std::size_t valueBytes, std::size_t (*padded)(std::size_t),
                             double available);

}  // namespace voxelscope
