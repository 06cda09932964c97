#pragma once

#include "core/normals/motion/neighbour_frame.hpp"
#include "core/normals/orient/plan.hpp"
#include "core/normals/report/report.hpp"
#include "core/run/evaluator.hpp"

#include <map>

namespace voxelscope {

/// The stage that follows the fit, for an orientation that needs one.
struct OrientStage {
  /// The cloud that the plan is for. A side that is given its centroids fits another.
  CloudPtr cloud;
  OrientationPlan plan;
  /// For the part of it that runs on the CPU.
  int threads = 1;
};

struct NormalsJob {
  CloudPtr cloud;
  NormalsSettings settings;
  /// Without it, the result and the timings are of the fit alone.
  std::optional<OrientStage> orient = {};
  /// See NormalsSide::flips. They are in no time.
  std::vector<Vec3d> flips = {};
};

class NormalsTraits
    : public PipelineTraits<NormalsBackend, NormalsRunner, NormalsJob, NormalsRun, NormalsReport> {
public:
  /// A slider then costs no allocations, and a folder's frames none either.
  static constexpr bool kKeepsRunners = true;

  static const CloudPtr& inputOf(const Job& job) { return job.cloud; }
  static void admit(const Backend& backend, const Job& job, int threads);
  static Lap compute(Runner& runner, const Job& job, Run& run, const Task& task);
  static Timings time(Runner& runner, const Job& job, Run& run, const PassTimer& timer);
  static Traffic traffic(const Job& job, const Run& run);

  static bool suits(const Backend& backend, const Report& report) {
    return backend.has(report.sides[0].side.settings.method);
  }
  /// A side that is given the other's centroids has to wait for them.
  static std::size_t firstSide(const Report& report) { return report.follower() == 0U ? 1 : 0; }
  Job jobOf(const Report& report, std::size_t side, const How& how);
  Run read(Report& report, std::size_t side, const How& how);
  static void compare(Report& report, const Task& task) { report.compare(task); }
  /// A stream of frames has no time for it.
  static void finish(Report& report, const How& how) {
    if (!how.repetition.answerAlone) report.diagnose(how.task);
  }

private:
  /// Side A's backend and settings on the frame before.
  NormalsResultPtr previousFrame(const Report& report, const How& how);

  NeighbourFrame m_neighbour;
  /// An orientation is planned once for a cloud, so both sides follow one rule.
  CloudPtr m_planned;
  std::map<Orientation::Kind, std::optional<OrientationPlan>> m_plans;
};

using NormalsHarness = Harness<NormalsTraits>;
using NormalsEvaluator = Evaluator<NormalsTraits>;

/// The total of the fit that the harness computed last, with these settings.
Statistics timeTotal(NormalsHarness& harness, const NormalsSettings& settings, const Repetition& repetition,
                     const Task& task);

}  // namespace voxelscope
