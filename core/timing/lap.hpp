#pragma once

#include "core/timing/trace.hpp"

#include <chrono>
#include <string>
#include <vector>

namespace voxelscope {

struct StageTime {
  std::string name;
  double ms = 0;
};

/// The times of one run.
struct Lap {
  double ms = 0;
  std::vector<StageTime> stages;
  /// May be left empty if the stages ran on the host, one after the other.
  Trace trace = {};
};

/// Wall-clock time, from construction.
class Stopwatch {
public:
  double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(); }

  /// Ends a stage that began where the last one ended.
  void endStage(std::string name) {
    const double now = ms();
    m_lap.stages.push_back({std::move(name), now - m_lap.ms});
    m_lap.ms = now;
  }

  const Lap& lap() const { return m_lap; }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point m_start = Clock::now();
  Lap m_lap;
};

}  // namespace voxelscope
