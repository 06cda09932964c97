#pragma once

#include "core/bev/job.hpp"
#include "core/run/backend_list.hpp"
#include "core/timing/passes.hpp"

namespace voxelscope {

/// None of them includes building the table.
class BevGpuPasses : public TransferPasses {
public:
  /// The device time of the pooling alone, with features and map channel-last. Nothing if the backend has no
  /// such step.
  virtual std::optional<double> poolMs() = 0;
};

/// A backend bound to one job. One thread at a time may use it.
class BevRunner {
public:
  virtual ~BevRunner() = default;

  /// The work that is done once for a calibration, before any run. False if there is none.
  virtual bool buildTable(const Task&) { return false; }
  /// One frame, from host input to host result.
  virtual Lap run(const Task& task) = 0;
  /// The answer of the last run.
  virtual BevMap result() = 0;
  /// Of its buffers and table; for a GPU backend, those on the device.
  virtual std::size_t memoryBytes() const = 0;
  virtual BevGpuPasses* gpuPasses() { return nullptr; }
  /// All that this process holds of the memory that the backend works in, as the system counts it.
  virtual std::size_t memoryInUse() const;
};

struct BevBackend {
  using Processor = voxelscope::Processor;

  std::string name;
  Processor processor = Processor::OneThread;
  /// Throws Declined if this backend cannot do it.
  std::function<std::unique_ptr<BevRunner>(const BevJob& job, int threads)> prepare;
  std::string description;
  /// Why it cannot run on this machine; empty if it can.
  std::string unavailable = {};
  /// Where it has one method alone.
  std::optional<BevMethod> only = {};

  bool has(BevMethod method) const { return only.value_or(method) == method; }
};

/// The backends that need no GPU, from the fastest.
std::vector<BevBackend> hostBevBackends();

std::unique_ptr<BevRunner> prepareBevReference(const BevJob& job, int threads);

}  // namespace voxelscope
