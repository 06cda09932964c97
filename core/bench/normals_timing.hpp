#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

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

/// Empty unless both have timings, or if one was given its centroids and so did less.
std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b);

}  // namespace voxelscope
