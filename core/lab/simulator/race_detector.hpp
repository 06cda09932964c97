#pragma once

#include "core/lab/launch.hpp"
#include "core/lab/simulator/calls.hpp"
#include "core/lab/simulator/code_map.hpp"

#include <array>
#include <unordered_map>

namespace voxelscope::simulator {

/// One access to a byte.
struct Touch {
  /// As Launch numbers it.
  std::uint32_t thread;
  Site site;
  /// The clock counts synchronisations, from 1. With 0, there has been no such access.
  std::uint32_t time;

  friend bool operator==(const Touch&, const Touch&) = default;
};

/// What is remembered of a byte. Of many loads or atomics, two are enough to clash with any later access that
/// should: the latest, and the one least likely to be ordered with it.
struct ByteHistory {
  Touch store;
  std::array<Touch, 2> loads;
  std::array<Touch, 2> atomics;

  friend bool operator==(const ByteHistory&, const ByteHistory&) = default;
};

/// Knows which accesses CUDA's rules put in order. It judges by those rules, and not by the order in which
/// the simulator happened to run the threads.
class RaceDetector {
public:
  struct Clash {
    Touch earlier;
    Access access;
  };

  struct Verdict {
    /// With a load or an atomic, or by one.
    std::optional<Clash> clash;
    /// Two stores race only if their values differ, which shows once the second is made.
    std::optional<Touch> overwritten;
    /// It reads shared memory that no thread of this block has written.
    bool uninitialised = false;
  };

  explicit RaceDetector(const Launch& launch);

  void startBlock(std::uint32_t block);
  void passBarrier();
  void passWarpBarrier(std::uint32_t warp, std::uint32_t lanes);
  void passFence(bool beyondTheBlock);

  /// Judges an access by a thread of the current block, and adds it to the histories.
  Verdict access(ByteHistory* histories, std::size_t bytes, bool shared, Access kind, std::uint32_t thread,
                 Site site);

private:
  bool happensBefore(const Touch& earlier, std::uint32_t thread) const;
  /// 0 within a warp, 1 within a block, and 2 between blocks.
  int distance(std::uint32_t one, std::uint32_t other) const;
  void handOver(const ByteHistory* word, std::uint32_t thread);
  void remember(std::array<Touch, 2>& touches, const Touch& now) const;
  void accessByte(ByteHistory& history, bool shared, Access kind, const Touch& now, Verdict& verdict) const;

  std::uint32_t m_blockThreads;
  std::uint32_t m_firstThread = 0;
  std::uint32_t m_clock = 0;
  std::uint32_t m_blockStart = 0;
  std::uint32_t m_lastBarrier = 0;
  /// For each thread of the block and each lane of its warp: what that lane did before this time is in order.
  std::vector<std::array<std::uint32_t, kWarpLanes>> m_warpTimes;
  /// For locks and "last block" counters. A fence puts its block's earlier accesses in order, an atomic after
  /// it leaves the fence's time on a word, and a later atomic on that word tells its own warp of that time.
  std::vector<std::uint32_t> m_fencesOfThisBlock;
  std::vector<std::vector<std::uint32_t>> m_wideFences;
  std::unordered_map<const ByteHistory*, std::uint32_t> m_leftOnWords;
  std::vector<std::uint32_t> m_knownToWarps;
};

}  // namespace voxelscope::simulator
