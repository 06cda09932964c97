#pragma once

#include "core/bench/repeat.hpp"
#include "core/normals/backend.hpp"

namespace voxelscope {

struct GpuTimings {
  /// All GPU work, with input and result on the device.
  Statistics device;
  /// The total from and to ordinary memory.
  Statistics pageable;
  /// The floor for a total with copies: pinned copies of the same input and result.
  Statistics copies;
  /// The fastest pinned transfer, which the total is for.
  Transfer transfer;
  std::string route;
};

struct Timings {
  /// Wall clock from host input to host result.
  Statistics total;
  /// For a GPU these come from a pass of their own with pinned copies, so they need not add up to the total.
  std::vector<StageStatistics> stages;
  std::optional<GpuTimings> gpu;
  /// One run of the pass that the stages are from.
  Trace trace = {};
  std::vector<Bandwidth> bandwidths = {};
};

/// What one backend made of one cloud.
struct NormalsRun {
  std::string backend;
  /// CPU threads; 0 for a GPU backend, and for a side that is no backend.
  int threads = 0;
  NormalsResultPtr result = {};
  /// The untimed run before all others, with its allocations and start-up. It is in no ratio.
  double firstCallMs = 0;
  std::optional<Timings> timings = {};
};

/// A backend bound to a cloud: gives an answer at once, and its timings when asked.
class BackendSession {
public:
  BackendSession(NormalsBackend backend, CloudPtr cloud, int threads);

  NormalsRun compute(const NormalsSettings& settings, const Task& task);
  /// Follows compute() with the same settings.
  Timings time(const NormalsSettings& settings, const Repetition& repetition, const Task& task);
  /// The same, for the total alone.
  Statistics timeTotal(const NormalsSettings& settings, const Repetition& repetition, const Task& task);

  bool isFor(const std::string& backend, const CloudPtr& cloud) const {
    return m_backend.name == backend && m_cloud == cloud;
  }

private:
  NormalsBackend m_backend;
  CloudPtr m_cloud;
  int m_threads;
  std::unique_ptr<NormalsRunner> m_runner;
  /// Of the last answer.
  std::size_t m_voxels = 0;
};

/// B's median time over A's: above 1, A is faster.
struct Speedup {
  double ratio;
  /// "total" or "device".
  std::string kind;
  /// What was compared with what.
  std::string boundary;
  /// "cuda is 12x faster than pcl".
  std::string verdict;

  std::string sentence() const { return "By " + kind + " time, " + verdict + " (" + boundary + ")."; }
};

/// By total time, and by device time too if either ran on a GPU. Empty unless both have timings, or if
/// one was given its centroids and so did less.
std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b);

std::string_view transferName(Transfer transfer);

}  // namespace voxelscope
