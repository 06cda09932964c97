#pragma once

#include "core/image/job.hpp"
#include "core/timing/passes.hpp"
#include "core/timing/trace.hpp"

namespace voxelscope {

class ImageGpuPasses : public TransferPasses {
public:
  /// Wall clock of the batch's uploads, with nothing else.
  virtual double uploadsMs() = 0;
};

/// A backend bound to one job. One thread at a time may use it.
class ImageRunner {
public:
  virtual ~ImageRunner() = default;

  /// The whole batch, from host input to host result.
  virtual Lap run(const Task& task) = 0;
  /// The same, with the start and end of every step.
  virtual Trace trace(const Task& task) = 0;
  /// The answer of the last run.
  virtual Converted result() = 0;
  virtual ImageGpuPasses* gpuPasses() { return nullptr; }
};

struct ImageBackend {
  using Processor = voxelscope::Processor;

  std::string name;
  Processor processor = Processor::OneThread;
  std::function<std::unique_ptr<ImageRunner>(const ImageJob& job, int threads)> prepare;
  std::string description;
  /// Whether it equals OpenCV on every colour.
  bool exact = true;
  /// Why it cannot run on this machine; empty if it can.
  std::string unavailable = {};
};

/// The backends that need no GPU, from the fastest.
std::vector<ImageBackend> hostImageBackends();

}  // namespace voxelscope
