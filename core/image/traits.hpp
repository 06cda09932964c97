#pragma once

#include "core/image/report/report.hpp"
#include "core/run/evaluator.hpp"

namespace voxelscope {

struct ImageTraits : PipelineTraits<ImageBackend, ImageRunner, ImageJob, ImageRun, ImageReport> {
  /// A batch may take most of the memory.
  static constexpr bool kOneSideAtATime = true;

  static void admit(const Backend& backend, const Job& job, int);
  static bool suits(const Backend& backend, const Report& report) {
    return backend.has(report.job.settings.op);
  }
  static Lap compute(Runner& runner, const Job& job, Run& run, const Task& task);
  static Timings time(Runner& runner, const Job& job, Run& run, const PassTimer& timer);
  static Traffic traffic(const Job& job, const Run&) { return trafficOf(job); }

  static Job jobOf(const Report& report, std::size_t, const How&) { return report.job; }
  static void compare(Report& report, const Task&) { report.compare(); }
  static void trim(Run& run) { run.result = nullptr; }
};

using ImageHarness = Harness<ImageTraits>;
using ImageEvaluator = Evaluator<ImageTraits>;

}  // namespace voxelscope
