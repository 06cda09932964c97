#pragma once

#include "core/sparse/backend.hpp"

namespace voxelscope {

struct LayerTimes {
  /// Nothing for a layer that builds no rule book. A dense backend's is the time for its mask.
  std::optional<Statistics> book = {};
  Statistics compute = {};
};

/// What one backend made of one job.
struct SparseRun {
  std::string backend;
  /// CPU threads; 0 for a GPU backend.
  int threads = 0;
  /// One for each layer. A file has one alone, and the others are null.
  std::vector<SparseTensorPtr> outputs = {};
  double firstCallMs = 0;
  std::size_t memoryBytes = 0;
  std::optional<Timings> timings = {};
  /// Empty until it has been timed.
  std::vector<LayerTimes> layerTimes = {};
};

/// A backend bound to a job: gives its outputs at once, and its timings when asked.
class SparseSession {
public:
  /// Throws Declined if the backend cannot do it.
  SparseSession(const SparseBackend& backend, const SparseJob& job, int threads, const Task& task = {});

  const SparseRun& run() const { return m_run; }
  void time(const Repetition& repetition, const Task& task = {});
  /// The layers' times alone.
  void timeLayers(const Repetition& repetition, const Task& task = {});

private:
  void takeLayerTimes(const std::vector<StageStatistics>& stages);

  std::unique_ptr<SparseRunner> m_runner;
  SparseRun m_run;
  Traffic m_traffic;
};

}  // namespace voxelscope
