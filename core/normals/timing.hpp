#pragma once

#include "core/base/parallel.hpp"
#include "core/normals/backend.hpp"
#include "core/normals/orient/plan.hpp"

namespace voxelscope {

struct PassTimer;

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

/// The stage that follows the fit, for an orientation that needs one.
struct OrientStage {
  /// The plan's. A side that is given its centroids fits another cloud.
  CloudPtr cloud;
  OrientationPlan plan;
};

/// A backend bound to a cloud: gives an answer at once, and its timings when asked.
class BackendSession {
public:
  BackendSession(NormalsBackend backend, CloudPtr cloud, int threads);

  /// With no `orient`, the result and the timings are of the fit alone.
  NormalsRun compute(const NormalsSettings& settings, const Task& task,
                     std::optional<OrientStage> orient = {});
  /// Follows compute() with the same settings.
  Timings time(const NormalsSettings& settings, const Repetition& repetition, const Task& task);
  /// The same, for the total alone.
  Statistics timeTotal(const NormalsSettings& settings, const Repetition& repetition, const Task& task);

  bool isFor(const std::string& backend, const CloudPtr& cloud) const {
    return m_backend.name == backend && m_cloud == cloud;
  }

private:
  /// Orients a copy of the last fit, which is made outside the time.
  std::pair<NormalsResultPtr, double> oriented(const OrientStage& stage, const Task& task);
  Timings timeWithOrienting(const NormalsSettings& settings, const OrientStage& stage,
                            const PassTimer& timer);

  NormalsBackend m_backend;
  CloudPtr m_cloud;
  int m_threads;
  /// For orienting, which is the same work whatever the backend.
  std::unique_ptr<ThreadLimit> m_orientThreads;
  std::unique_ptr<NormalsRunner> m_runner;
  /// Of the last answer. Its fit is kept only for the stage to orient again.
  std::size_t m_voxels = 0;
  std::optional<OrientStage> m_orient;
  NormalsResultPtr m_fit;
};

/// Empty unless both have timings, or if one was given its centroids and so did less.
std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b);

}  // namespace voxelscope
