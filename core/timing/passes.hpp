#pragma once

#include "core/base/task.hpp"
#include "core/timing/timings.hpp"

namespace voxelscope {

/// The separate passes that a GPU backend with pinned copies is measured in.
class TransferPasses : public CeilingSource {
public:
  /// Wall clock from host input to host result, through ordinary memory.
  virtual double pageableTotalMs() = 0;
  /// All GPU work, by CUDA events, with input and result on the device and the L2 cache flushed.
  virtual double deviceMs() = 0;
  virtual Lap stages() = 0;
  virtual double copiesMs() = 0;
  virtual std::string route() const = 0;
};

/// Repeats the passes of one backend.
struct PassTimer {
  std::string backend;
  const Repetition& repetition;
  const Task& task;

  PassStatistics laps(const std::function<Lap()>& run) const;
  /// These two run once more first, since each pass has buffers of its own to allocate.
  PassStatistics primedLaps(const std::function<Lap()>& run) const;
  Statistics times(const std::function<double()>& run) const;
  /// `run` goes from host input to host result. `gpu` is null for a CPU backend.
  Timings timings(const std::function<Lap()>& run, TransferPasses* gpu) const;
};

}  // namespace voxelscope
