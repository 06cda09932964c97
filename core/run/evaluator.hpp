#pragma once

#include "core/run/harness.hpp"
#include "core/run/traits.hpp"

#include <array>

namespace voxelscope {

/// Answers the sides of a pipeline's report: runs them, compares A with B, and times them.
template <class P>
class Evaluator {
public:
  using Report = typename P::Report;

  Evaluator(const Backends<typename P::Backend>& backends, int threads)
      : m_backends(backends), m_threads(threads) {}

  /// Fills in a blank report. Results come first and timings after, with a call of `onAnswer` at each step,
  /// so a slow side B never holds up side A. A side that fails gets a refusal. Throws Error, once the report
  /// has recorded it, if the input is wrong.
  void answer(
      Report& report, const Repetition& repetition, const Task& task = {},
      const std::function<void()>& onAnswer = [] {}) {
    if (!keepsRunners(repetition)) forget();  // An earlier answer may have left some.
    const typename P::How how{m_backends, m_threads, repetition, task};
    report.inputRefusal = refusalOf([&] { m_traits.prepare(report, how); });
    if (!report.inputRefusal.empty()) {
      onAnswer();
      throw Error(report.inputRefusal);
    }
    const std::size_t first = P::firstSide(report);
    compute(report, first, how);
    onAnswer();
    if (P::kOneSideAtATime && time(report, first, how)) onAnswer();
    if (report.has(1 - first)) {
      compute(report, 1 - first, how);
      P::compare(report, task);
      onAnswer();
    }
    for (std::size_t side = 0; side < report.sides.size(); ++side) {
      if (side > 1) compute(report, side, how);
      if (time(report, side, how)) onAnswer();
    }
    m_traits.finish(report, how);
    onAnswer();
  }

  /// Frees the runners that were kept, so that the next answer starts with first calls.
  void forget() { m_harnesses = {}; }

  /// Adds the other backends that can do side A's job here, to be timed.
  void addEveryBackend(Report& report) const {
    for (const auto& backend : m_backends) {
      auto side = report.sides.at(0).side;
      side.kind = Side::Kind::Backend;
      side.name = backend.name;
      const bool listed =
          std::ranges::any_of(report.sides, [&](const auto& other) { return other.side == side; });
      if (!listed && P::suits(backend, report) && backend.available()) report.add(side);
    }
  }

private:
  static bool keepsRunners(const Repetition& repetition) {
    return P::kKeepsRunners || repetition.answerAlone;
  }

  std::unique_ptr<Harness<P>>& harnessOf(std::size_t side) {
    return m_harnesses.at(std::min<std::size_t>(side, 2));
  }

  /// Records why `work` failed, and returns whether that was by losing the GPU.
  bool attempt(Report& report, std::size_t side, const std::function<void()>& work) {
    bool lost = false;
    std::string& refusal = report.sides[side].refusal;
    refusal = refusalOf([&] {
      try {
        work();
      } catch (const GpuLost& fault) {
        lost = true;
        report.gpuFault = fault.what();
        throw Error("the GPU was lost");
      }
    });
    if (!refusal.empty()) harnessOf(side).reset();
    return lost;
  }

  void compute(Report& report, std::size_t side, const typename P::How& how) {
    auto& outcome = report.sides[side];
    std::unique_ptr<Harness<P>>& harness = harnessOf(side);
    const auto work = [&] {
      if (harness && (!outcome.side.isBackend() || harness->backend() != outcome.side.name)) harness.reset();
      if (!outcome.side.isBackend()) {
        outcome.run = m_traits.read(report, side, how);
        return;
      }
      if (!harness) harness = std::make_unique<Harness<P>>(m_backends.require(outcome.side.name), m_threads);
      outcome.run = harness->compute(m_traits.jobOf(report, side, how), how.task);
    };
    // Side A is the user's result, so a CPU backend takes over, under its own name.
    if (attempt(report, side, work) && side == 0) {
      outcome.side.name = m_backends.fastest().name;
      attempt(report, side, work);
    }
    if (side == 0 && outcome.run) m_traits.followA(report, how);
  }

  /// Returns whether there was anything to time.
  bool time(Report& report, std::size_t side, const typename P::How& how) {
    auto& run = report.sides[side].run;
    if (!run || run->timings || !harnessOf(side)) return false;
    attempt(report, side, [&] { harnessOf(side)->time(*run, how.repetition, how.task); });
    if (side > 1) P::trim(*run);
    if (side > 1 || !keepsRunners(how.repetition)) harnessOf(side).reset();
    return true;
  }

  const Backends<typename P::Backend>& m_backends;
  int m_threads;
  P m_traits;
  /// For A, B, and whichever other side is being timed.
  std::array<std::unique_ptr<Harness<P>>, 3> m_harnesses;
};

}  // namespace voxelscope
