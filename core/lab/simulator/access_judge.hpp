#pragma once

#include "core/lab/simulator/counters.hpp"
#include "core/lab/simulator/finding_log.hpp"
#include "core/lab/simulator/thread.hpp"

namespace voxelscope::simulator {

/// Checks each load, store and atomic for bounds, races and uninitialised memory.
class AccessJudge {
public:
  AccessJudge(const Launch& launch, const CodeMap& code, const Memory& memory, RaceDetector& races,
              FindingLog& log)
      : m_launch(launch),
        m_code(code),
        m_memory(memory),
        m_races(races),
        m_log(log),
        m_overwrites(launch.block.count()),
        m_recentLoads(launch.block.count()) {}

  /// The region that the thread's access lies in. Null, with a finding, if it may not be made.
  const Region* admit(const Thread& thread);
  /// Records an access that was admitted. After a fault in the block, unwritten memory is no news.
  void record(const Thread& thread, const Region& region, bool blockFaulted);
  /// Call these around each resumption of a thread.
  void beforeResuming(const Thread& thread);
  void afterResuming(const Thread& thread);
  /// The races between a load and an atomic. They are known only at the end, since a load is excused if it
  /// gives atomicCAS its first guess, which may be out of date.
  Findings loadsAmongAtomics() const;

private:
  /// A store over another thread's, which is a race if it changes the value.
  struct Overwrite {
    const Region* region = nullptr;
    Event store;
    Touch earlier{};
    std::string before;
  };

  struct Load {
    const char* address = nullptr;
    Site site = 0;
  };

  void noteGuesses(const Thread& thread);
  Party partyOf(const Thread& thread, const Event& event) const {
    return {thread.number, m_code.lineOf(event.site)};
  }
  Overwrite& overwriteOf(const Thread& thread) { return m_overwrites[thread.number % m_overwrites.size()]; }
  void reportRace(const Thread& thread, const Event& event, const Region& region,
                  const RaceDetector::Clash& clash);

  const Launch& m_launch;
  const CodeMap& m_code;
  const Memory& m_memory;
  RaceDetector& m_races;
  FindingLog& m_log;
  std::vector<Overwrite> m_overwrites;
  std::size_t m_openOverwrites = 0;
  /// Of each thread in the block, from the latest.
  std::vector<std::array<Load, 4>> m_recentLoads;
  std::set<Site> m_guesses;
  /// By the load's site.
  std::map<Site, FindingLog> m_loadsAmongAtomics;
};

}  // namespace voxelscope::simulator
