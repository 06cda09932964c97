#pragma once

#include "core/base/task.hpp"
#include "core/bench/lap.hpp"
#include "core/bench/statistics.hpp"

#include <atomic>
#include <optional>

namespace voxelscope {

/// Keeps timed runs and redraws apart without ever holding up the window: runs wait for it to rest, and a run
/// that a redraw overlapped is thrown away.
class RedrawWatch {
public:
  /// The window calls these around each redraw.
  void begin() { m_events += 1; }
  void end() {
    expect();
    m_events += 1;
  }
  /// A redraw is about to be asked for.
  void expect() { m_lastActivity = Clock::now(); }

  /// Waits for a pause and returns a mark for quietSince().
  std::uint64_t waitForRest(const Task& task) const;
  bool quietSince(std::uint64_t mark) const { return m_events == mark; }

private:
  using Clock = std::chrono::steady_clock;
  /// Odd during a redraw.
  std::atomic<std::uint64_t> m_events = 0;
  std::atomic<Clock::time_point> m_lastActivity = Clock::time_point();
};

/// Counts that are set are followed exactly. Otherwise a pass stops early once it has had its budget.
struct Repetition {
  static constexpr int kWarmups = 3;
  static constexpr int kFewestIterations = 3;
  static constexpr int kMostIterations = 50;

  std::optional<int> warmup = {};
  std::optional<int> iterations = {};
  double budgetMs = 1000;
  RedrawWatch* redraws = nullptr;
};

struct StageStatistics {
  std::string name;
  Statistics ms;
};

struct PassStatistics {
  Statistics ms;
  std::vector<StageStatistics> stages;
};

/// Warms up, then times `run` repeatedly. Progress is reported as `activity`, between runs only.
PassStatistics repeat(const std::function<Lap()>& run, const Repetition& repetition,
                      const std::string& activity, const Task& task);

}  // namespace voxelscope
