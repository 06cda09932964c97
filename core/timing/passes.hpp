#pragma once

#include "core/base/task.hpp"
#include "core/timing/timings.hpp"

namespace voxelscope {

/// The separate passes that a GPU runner is measured in. Each does the work of its last run afresh.
class GpuPasses {
public:
  virtual ~GpuPasses() = default;

  /// The transfers that the total is tried with. The fastest counts.
  virtual std::vector<Transfer> transfers() const { return {Transfer::PinnedCopies}; }
  /// Wall clock from host input to host result.
  virtual double totalMs(Transfer transfer, const Task& task) = 0;
  /// All GPU work, by CUDA events, with input and result on the device and the L2 cache flushed.
  virtual double deviceMs(const Task& task) = 0;
  /// The upload, each stage on the device, and the download.
  virtual Lap stages(const Task& task) = 0;
  /// Plain pinned copies of the input and the result, with no computing.
  virtual double copiesMs() = 0;
  /// The method that the last run used.
  virtual std::string route() const = 0;
  /// 0 for what could not be measured.
  virtual GpuCeilings ceilings() const = 0;
  /// Frees what only these passes need.
  virtual void endPasses() noexcept {}
};

/// Repeats the passes of one runner.
class PassTimer {
public:
  /// `gpu` is null for a runner on the CPU.
  PassTimer(std::string backend, GpuPasses* gpu, const Repetition& repetition, Task task)
      : m_backend(std::move(backend)), m_gpu(gpu), m_repetition(repetition), m_task(std::move(task)) {}
  PassTimer(const PassTimer&) = delete;
  PassTimer& operator=(const PassTimer&) = delete;
  ~PassTimer();

  const Repetition& repetition() const { return m_repetition; }
  const Task& task() const { return m_task; }

  PassStatistics laps(const std::function<Lap()>& run) const;
  /// It runs once more first, since each pass has buffers of its own to allocate.
  Statistics times(const std::function<double()>& run) const;

  /// Every pass. `run` goes from host input to host result, and is what a CPU runner is timed by.
  Timings timings(const std::function<Lap()>& run) const;
  /// The same, for the total alone.
  Statistics total(const std::function<Lap()>& run) const;

private:
  std::pair<Statistics, Transfer> fastestTotal() const;

  std::string m_backend;
  GpuPasses* m_gpu;
  Repetition m_repetition;
  Task m_task;
};

}  // namespace voxelscope
