#pragma once

#include "core/run/evaluator.hpp"
#include "core/sparse/report/report.hpp"

namespace voxelscope {

struct SparseTraits : PipelineTraits<SparseBackend, SparseRunner, SparseJob, SparseRun, SparseReport> {
  /// B may be dense.
  static constexpr bool kOneSideAtATime = true;

  static Lap compute(Runner& runner, const Job& job, Run& run, const Task& task);
  static Timings time(Runner& runner, const Job& job, Run& run, const PassTimer& timer);
  /// The answer brings every layer's output to the host, which a deployed net does not.
  static Lap lapAlone(Runner& runner, const Lap&, const Task& task) { return {runner.run(task).ms, {}}; }
  static Traffic traffic(const Job& job, const Run& run);

  /// Voxels that the report has already are kept.
  static void prepare(Report& report, const How& how);
  /// Throws Declined for a dense side that is only timed, and would take minutes.
  static Job jobOf(const Report& report, std::size_t side, const How& how);
  static Run read(Report& report, std::size_t side, const How& how);
  static void followA(Report& report, const How& how) { report.findFacts(how.task); }
  static void compare(Report& report, const Task&) { report.compare(); }
  /// Diagnoses, unless the frame is one of a stream.
  static void finish(Report& report, const How& how);
  static void trim(Run& run) { run.outputs.assign(run.outputs.size(), nullptr); }
};

using SparseHarness = Harness<SparseTraits>;
using SparseEvaluator = Evaluator<SparseTraits>;

/// Each layer's times alone, for a net of so many layers.
std::vector<LayerTimes> timeLayers(SparseRunner& runner, std::size_t layers, const PassTimer& timer);

}  // namespace voxelscope
