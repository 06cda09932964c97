#pragma once

#include "core/bev/report/report.hpp"
#include "core/run/evaluator.hpp"

namespace voxelscope {

struct BevTraits : PipelineTraits<BevBackend, BevRunner, BevJob, BevRun, BevReport> {
  static Lap compute(Runner& runner, const Job& job, Run& run, const Task& task);
  static Timings time(Runner& runner, const Job& job, Run& run, const PassTimer& timer);
  static Traffic traffic(const Job& job, const Run& run);

  static bool suits(const Backend& backend, const Report& report) {
    return !report.input.empty() && backend.has(report.request.settings.method);
  }
  static void prepare(Report& report, const How& how);
  static Job jobOf(const Report& report, std::size_t side, const How&) { return report.job(side); }
  static Run read(Report& report, std::size_t side, const How& how);
  static void followA(Report& report, const How& how);
  static void compare(Report& report, const Task&) { report.compare(); }
  static void finish(Report& report, const How& how);
};

using BevHarness = Harness<BevTraits>;
using BevEvaluator = Evaluator<BevTraits>;

}  // namespace voxelscope
