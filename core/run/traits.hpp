#pragma once

#include "core/run/backend.hpp"

namespace voxelscope {

/// What an evaluation is carried out with.
template <class Backend>
struct Evaluation {
  const Backends<Backend>& backends;
  int threads;
  const Repetition& repetition;
  const Task& task;
};

/// A pipeline is a traits type that derives from this, and hides the defaults that do not suit it. Harness
/// and Evaluator are written once against it. Beside these it must have:
///
///   Lap compute(Runner&, const Job&, Run&, const Task&)          puts the result in the run
///   Timings time(Runner&, const Job&, Run&, const PassTimer&)    and any further figures
///   Traffic traffic(const Job&, const Run&)
///   Job jobOf(const Report&, std::size_t side, const How&)       for a side that is a backend
///   void compare(Report&, const Task&)                           once A and B have had their turn
template <class BackendType, class RunnerType, class JobType, class RunType, class ReportType>
struct PipelineTraits {
  using Backend = BackendType;
  using Runner = RunnerType;
  using Job = JobType;
  using Run = RunType;
  using Report = ReportType;
  using How = Evaluation<Backend>;

  /// A is timed and its runner freed before B starts, since B may take minutes or all the memory.
  static constexpr bool kOneSideAtATime = false;
  /// The runners of A and B are kept for the next report.
  static constexpr bool kKeepsRunners = false;

  /// The part of a job that a runner takes.
  static const Job& inputOf(const Job& job) { return job; }
  /// Throws for a job that is wrong, or hopeless for this backend.
  static void admit(const Backend&, const Job&, int) {}
  /// The one timed run that a frame of a stream gets. `computed` is the lap that gave its answer.
  static Lap lapAlone(Runner&, const Lap& computed, const Task&) { return computed; }
  /// Whether Benchmark times this backend on the report's job.
  static bool suits(const Backend&, const Report&) { return true; }

  /// Makes the input ready for all sides. What it throws becomes the input's refusal.
  static void prepare(Report&, const How&) {}
  /// Which of A and B answers first.
  static std::size_t firstSide(const Report&) { return 0; }
  /// The result of a side that is no backend.
  static Run read(Report& report, std::size_t side, const How&) {
    throw UsageError(report.sides[side].side.name + ": only a backend can be a side here");
  }
  /// Works out what follows from side A alone.
  static void followA(Report&, const How&) {}
  /// Drops what need not be kept of a side that is only timed.
  static void trim(Run&) {}
  /// Measures anything else, once all sides are timed.
  static void finish(Report&, const How&) {}
};

}  // namespace voxelscope
