#pragma once

#include "core/normals/report/report.hpp"

#include <array>
#include <map>

namespace voxelscope {

/// Answers the sides of a report. It keeps A's and B's buffers from one call to the next.
class Evaluator {
public:
  Evaluator(const NormalsBackends& backends, int threads) : m_backends(backends), m_threads(threads) {}

  /// Results come first and timings after, with a call of `onUpdate` at each step, so that a slow side B
  /// never holds up side A. A side that fails gets a refusal.
  void answer(
      NormalsReport& report, const Repetition& repetition, const Task& task,
      const std::function<void()>& onUpdate = [] {});

private:
  BackendSession& sessionFor(std::size_t side, const std::string& backend, const CloudPtr& cloud);
  /// Planned once for a cloud and an orientation, so both sides follow one rule.
  std::optional<OrientStage> orientStage(const CloudPtr& cloud, const Orientation& orientation,
                                         const Task& task);
  /// `leader` has the centroids to use, if they are given.
  NormalsRun compute(const NormalsReport& report, std::size_t side, const NormalsResult* leader,
                     const Task& task);
  void computeOrRefuse(NormalsReport& report, std::size_t side, const Task& task);

  const NormalsBackends& m_backends;
  int m_threads;
  /// For A, B, and whichever other side is being timed.
  std::array<std::unique_ptr<BackendSession>, 3> m_sessions;
  CloudPtr m_planned;
  std::map<Orientation::Kind, std::optional<OrientationPlan>> m_plans;
};

}  // namespace voxelscope
