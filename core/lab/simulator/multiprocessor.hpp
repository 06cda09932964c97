#pragma once

#include "core/lab/simulator/access_judge.hpp"

namespace voxelscope::simulator {

/// Runs the blocks of one launch, one after another. The lanes of a warp that stand at the same place take
/// each step together. Where they have parted, those furthest back go first, so that they meet again as on a
/// GPU.
class Multiprocessor {
public:
  using Clock = std::chrono::steady_clock;

  Multiprocessor(const Module& module, const Launch& launch, Memory& memory, Clock::time_point deadline);
  Multiprocessor(const Multiprocessor&) = delete;
  Multiprocessor& operator=(const Multiprocessor&) = delete;
  ~Multiprocessor();

  /// Fills in the trial's counts and whether it is complete.
  Findings run(Trial& trial);
  /// Who is running, for a signal's handler. Nothing outside a kernel.
  static std::optional<Party> running();

private:
  using Lanes = std::uint32_t;
  using Warp = std::span<Thread>;

  /// What the compiled kernel calls. They act on the one multiprocessor that exists.
  static Calls calls();
  Event eventAt(Event::Kind kind, Place place) const;
  void stopRunning(Finding::Kind kind, Place place, const std::string& what);
  Party partyOf(const Thread& thread) const;

  void runBlock(std::uint32_t block);
  void resume(Thread& thread, unsigned reply = 0);
  void stop(Thread& thread);
  Warp warpAt(std::size_t first);
  /// These three return whether any thread moved.
  bool runWarp(Warp warp);
  bool finishExchanges(Warp warp);
  bool breakStandstill();
  Lanes nextLanes(Warp warp, Lanes among) const;
  void takeTurn(Warp warp, Lanes lanes);
  void access(Warp warp, Lanes lanes);
  void exchange(Warp warp, Lanes lanes);
  void releaseBarrier(const Thread& first);
  void reportStandstill(const Thread& waiting, const Thread& absent, std::string_view where);
  bool outOfTime(const Thread& thread);

  const Module& m_module;
  const Launch& m_launch;
  Memory& m_memory;
  Clock::time_point m_deadline;
  FindingLog m_log;
  RaceDetector m_races;
  AccessJudge m_judge;
  Counters m_counters;
  std::function<void()> m_body;
  Dim3* m_threadIndex;
  std::vector<Thread> m_threads;
  Thread* m_running = nullptr;
  std::uint64_t m_turns = 0;
  bool m_blockFaulted = false;
  bool m_complete = true;
  bool m_timedOut = false;
};

}  // namespace voxelscope::simulator
