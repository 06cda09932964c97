#pragma once

#include "core/base/recycler.hpp"
#include "core/bev/job.hpp"
#include "core/run/backend.hpp"

namespace voxelscope {

/// It takes any frame of the same calibration, settings and shape, and keeps its table.
class BevRunner : public Runner<BevJob> {
public:
  explicit BevRunner(BevJob job) : m_job(std::move(job)) {}

  bool take(const BevJob& job) override;

  /// The work that is done once for a calibration. False if there is none.
  virtual bool buildTable(const Task&) { return false; }
  /// One frame, from host input to host result. The first builds the table too, outside its time.
  Lap run(const Task& task);
  /// The answer of the last run. Later runs leave it as it is.
  virtual BevMapPtr result() const { return m_maps.last(); }
  /// The device time of the pooling alone, with features and map channel-last. Nothing if the backend has no
  /// such step.
  virtual std::optional<double> poolMs() { return std::nullopt; }
  /// As the system counts it: what this process holds of the host's memory, or all programs of a GPU's.
  virtual std::size_t memoryInUse() const;

protected:
  virtual Lap runFrame(const Task& task) = 0;

  /// The map for this run to write, which holds an earlier frame's values.
  BevMap& nextMap() {
    return m_maps.next([this] { return m_job.blankMap(); });
  }

  BevJob m_job;

private:
  Recycler<BevMap> m_maps;
  bool m_ran = false;
};

struct BevBackend : Backend<BevRunner> {
  /// The one method that this backend supports. Nothing means all of them.
  std::optional<BevMethod> only = {};

  bool has(BevMethod method) const { return only.value_or(method) == method; }
};

using BevBackends = Backends<BevBackend>;

/// The backends that need no GPU, from the fastest.
std::vector<BevBackend> hostBevBackends();

std::unique_ptr<BevRunner> prepareBevReference(const BevJob& job, int threads);

}  // namespace voxelscope
