#include "core/timing/repeat.hpp"

#include "core/base/text.hpp"
#include "core/base/time_limit.hpp"

#include <algorithm>
#include <thread>

namespace voxelscope {
namespace {

constexpr double kReportEveryMs = 500;

Trace traceOf(const Lap& lap) {
  if (!lap.trace.empty()) return lap.trace;
  Trace trace;
  for (const StageTime& stage : lap.stages) {
    const double start = endMs(trace);
    trace.push_back({"host", stage.name, SpanKind::Compute, 0, start, start + stage.ms});
  }
  return trace;
}

/// The quickest run so far is the kindest guess at the rest.
class PassGuard {
public:
  explicit PassGuard(const Repetition& repetition)
      : m_runs(repetition.warmup.value_or(0) + repetition.iterations.value_or(0)) {}

  Lap operator()(const std::function<Lap()>& run) {
    constexpr double kLongestPassSeconds = 2 * 3600;
    Lap lap = run();
    m_quickestMs = std::min(m_quickestMs, lap.ms);
    if (const double seconds = m_runs * m_quickestMs / 1000; ++m_done == 2 && seconds > kLongestPassSeconds)
      throw Error(formatCount(m_runs, "run") + " would take roughly " + formatWait(seconds) +
                  "; ask for fewer iterations");
    return lap;
  }

private:
  int m_runs;
  std::size_t m_done = 0;
  double m_quickestMs = std::numeric_limits<double>::infinity();
};

}  // namespace

PassStatistics summarisePass(std::vector<Lap> laps) {
  std::vector<double> totals;
  std::vector<std::pair<std::string, std::vector<double>>> stages;
  for (const Lap& lap : laps) {
    totals.push_back(lap.ms);
    for (const StageTime& stage : lap.stages) {
      auto entry = std::find_if(stages.begin(), stages.end(),
                                [&](const auto& known) { return known.first == stage.name; });
      if (entry == stages.end()) entry = stages.insert(entry, {stage.name, {}});
      entry->second.push_back(stage.ms);
    }
  }
  PassStatistics pass{summarise(std::move(totals)), {}};
  for (auto& [name, times] : stages) pass.stages.push_back({name, summarise(std::move(times))});
  std::ranges::sort(laps, {}, &Lap::ms);
  if (!laps.empty()) pass.trace = traceOf(laps[laps.size() / 2]);
  return pass;
}

std::uint64_t RedrawWatch::waitForRest(const Task& task) const {
  using namespace std::chrono_literals;
  while (true) {
    task.throwIfCancelled();
    const std::uint64_t mark = m_started;
    if (m_active == 0 && Clock::now() - m_lastActivity.load() > 60ms) return mark;
    std::this_thread::sleep_for(10ms);
  }
}

PassStatistics repeat(const std::function<Lap()>& run, const Repetition& repetition,
                      const std::string& activity, const Task& task) {
  const auto iterations =
      static_cast<std::size_t>(repetition.iterations.value_or(Repetition::kMostIterations));
  RedrawWatch* redraws = repetition.redraws;
  std::vector<Lap> laps;
  double spentMs = 0;
  Stopwatch sinceReport;
  bool disturbed = false;
  const auto report = [&] {
    const double byCount = static_cast<double>(laps.size()) / static_cast<double>(iterations);
    const double byTime = std::min(spentMs / repetition.budgetMs,
                                   static_cast<double>(laps.size()) / static_cast<double>(repetition.fewest));
    task.report(disturbed ? activity + " once the view is still" : activity,
                repetition.iterations ? byCount : std::max(byCount, byTime));
    if (redraws != nullptr && task.onProgress) redraws->expect();
    sinceReport = {};
  };

  report();
  if (redraws != nullptr) redraws->waitForRest(task);
  PassGuard guarded(repetition);
  const Stopwatch warming;
  for (int i = 0; i < repetition.warmup.value_or(Repetition::kWarmups); ++i) {
    task.throwIfCancelled();
    guarded(run);
    if (!repetition.warmup && warming.ms() > repetition.budgetMs / 4) break;
  }

  while (laps.size() < iterations) {
    task.throwIfCancelled();
    if (sinceReport.ms() > kReportEveryMs) report();
    const std::uint64_t mark = redraws != nullptr ? redraws->waitForRest(task) : 0;
    const Stopwatch running;
    Lap lap = guarded(run);
    disturbed = redraws != nullptr && !redraws->quietSince(mark);
    if (disturbed) continue;
    spentMs += std::max(lap.ms, running.ms());  // A lap may time only a small part of its run.
    laps.push_back(std::move(lap));
    if (!repetition.iterations && spentMs > repetition.budgetMs && laps.size() >= repetition.fewest) break;
  }
  return summarisePass(std::move(laps));
}

}  // namespace voxelscope
