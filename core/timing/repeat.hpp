#pragma once

#include "core/base/task.hpp"
#include "core/timing/lap.hpp"
#include "core/timing/statistics.hpp"

#include <atomic>
#include <optional>

namespace voxelscope {

/// Keeps timed runs and redraws apart without ever holding up the window: runs wait for it to rest, and a run
/// that a redraw overlapped is thrown away.
class RedrawWatch {
public:
  /// Held during a redraw, or other work of the window's that would disturb a timing. Any thread may hold
  /// one.
  class Busy {
  public:
    explicit Busy(RedrawWatch& watch) : m_watch(watch) {
      ++m_watch.m_active;
      ++m_watch.m_started;
    }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() {
      m_watch.expect();
      --m_watch.m_active;
    }

  private:
    RedrawWatch& m_watch;
  };

  /// A redraw is about to be asked for.
  void expect() { m_lastActivity = Clock::now(); }

  /// Waits for a pause and returns a mark for quietSince().
  std::uint64_t waitForRest(const Task& task) const;
  bool quietSince(std::uint64_t mark) const { return m_started == mark; }

private:
  using Clock = std::chrono::steady_clock;
  std::atomic<std::uint64_t> m_started = 0;
  std::atomic<int> m_active = 0;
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
  std::size_t fewest = kFewestIterations;
  /// The host's copy bandwidth takes a moment and half a gigabyte to measure, once for each count of threads.
  bool measuresHostCeiling = false;
  /// Nothing is repeated: the call that gave the answer gives the time too. It is for a stream of frames.
  bool answerAlone = false;

  /// Shorter than the command line's, since someone is waiting.
  static Repetition whileWaitedFor(RedrawWatch& redraws) {
    return {.budgetMs = 400, .redraws = &redraws, .measuresHostCeiling = true};
  }

  /// For one of many timings: a slow backend runs once, and a fast one until its median is steady.
  static Repetition brief(RedrawWatch* redraws = nullptr) {
    return {.warmup = 0, .budgetMs = 30, .redraws = redraws, .fewest = 1};
  }
};

struct StageStatistics {
  std::string name;
  Statistics ms;
};

struct PassStatistics {
  Statistics ms;
  std::vector<StageStatistics> stages;
  /// Of the run with the median time.
  Trace trace = {};
};

PassStatistics summarisePass(std::vector<Lap> laps);

/// Warms up, then times `run` repeatedly. Progress is reported as `activity`, between runs only.
PassStatistics repeat(const std::function<Lap()>& run, const Repetition& repetition,
                      const std::string& activity, const Task& task);

}  // namespace voxelscope
