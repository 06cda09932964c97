#include "core/lab/simulator/race_detector.hpp"

#include <algorithm>

namespace voxelscope::simulator {

RaceDetector::RaceDetector(const Launch& launch)
    : m_blockThreads(launch.block.count()),
      m_warpTimes(m_blockThreads),
      m_wideFences(launch.grid.count()),
      m_knownToWarps((m_blockThreads + kWarpLanes - 1) / kWarpLanes) {}

void RaceDetector::startBlock(std::uint32_t block) {
  m_firstThread = block * m_blockThreads;
  m_blockStart = m_lastBarrier = ++m_clock;
  m_fencesOfThisBlock.clear();
  std::ranges::fill(m_knownToWarps, 0);
}

void RaceDetector::passBarrier() {
  m_lastBarrier = ++m_clock;
  std::ranges::fill(m_knownToWarps, std::ranges::max(m_knownToWarps));
}

void RaceDetector::passWarpBarrier(std::uint32_t warp, std::uint32_t lanes) {
  const auto takesPart = [lanes](std::uint32_t lane) { return (lanes >> lane & 1U) != 0; };
  std::array<std::uint32_t, kWarpLanes> known{};
  ++m_clock;
  for (std::uint32_t lane = 0; lane < kWarpLanes; ++lane) {
    if (!takesPart(lane)) continue;
    std::ranges::transform(known, m_warpTimes[warp * kWarpLanes + lane], known.begin(), std::ranges::max);
    known[lane] = m_clock;
  }
  for (std::uint32_t lane = 0; lane < kWarpLanes; ++lane) {
    if (takesPart(lane)) m_warpTimes[warp * kWarpLanes + lane] = known;
  }
}

void RaceDetector::passFence(bool beyondTheBlock) {
  m_fencesOfThisBlock.push_back(++m_clock);
  if (beyondTheBlock) m_wideFences[m_firstThread / m_blockThreads].push_back(m_clock);
}

void RaceDetector::handOver(const ByteHistory* word, std::uint32_t thread) {
  std::uint32_t& known = m_knownToWarps[(thread - m_firstThread) / kWarpLanes];
  if (const auto left = m_leftOnWords.find(word); left != m_leftOnWords.end())
    known = std::max(known, left->second);
  if (!m_fencesOfThisBlock.empty()) m_leftOnWords[word] = m_fencesOfThisBlock.back();
}

int RaceDetector::distance(std::uint32_t one, std::uint32_t other) const {
  if (one < m_firstThread) return 2;
  return (one - m_firstThread) / kWarpLanes == (other - m_firstThread) / kWarpLanes ? 0 : 1;
}

bool RaceDetector::happensBefore(const Touch& earlier, std::uint32_t thread) const {
  if (earlier.time == 0 || earlier.thread == thread) return true;
  const int apart = distance(earlier.thread, thread);
  if (apart < 2 && earlier.time < m_lastBarrier) return true;
  if (apart == 0 &&
      earlier.time < m_warpTimes[thread - m_firstThread][(earlier.thread - m_firstThread) % kWarpLanes])
    return true;
  const std::uint32_t known = m_knownToWarps[(thread - m_firstThread) / kWarpLanes];
  if (known <= earlier.time) return false;
  const auto& fences = apart < 2 ? m_fencesOfThisBlock : m_wideFences[earlier.thread / m_blockThreads];
  const auto fence = std::ranges::upper_bound(fences, earlier.time);
  return fence != fences.end() && *fence <= known;
}

void RaceDetector::remember(std::array<Touch, 2>& touches, const Touch& now) const {
  auto& [latest, other] = touches;
  if (!happensBefore(latest, now.thread) &&
      (happensBefore(other, now.thread) ||
       distance(latest.thread, now.thread) > distance(other.thread, now.thread)))
    other = latest;
  latest = now;
}

void RaceDetector::accessByte(ByteHistory& history, bool shared, Access kind, const Touch& now,
                              Verdict& verdict) const {
  // Each block has shared memory of its own.
  if (shared && std::max({history.store.time, history.loads[0].time, history.atomics[0].time}) < m_blockStart)
    history = {};
  if (shared && kind != Access::Store && history.store.time == 0 && history.atomics[0].time == 0)
    verdict.uninitialised = kind < Access::Swap;
  const auto check = [&](const Touch& earlier, Access earlierKind) {
    if (!verdict.clash && !happensBefore(earlier, now.thread)) verdict.clash = {earlier, earlierKind};
  };
  if (kind == Access::Store) {
    if (!happensBefore(history.store, now.thread)) verdict.overwritten = history.store;
  } else {
    check(history.store, Access::Store);
  }
  if (kind != Access::Load) {
    for (const Touch& load : history.loads) check(load, Access::Load);
  }
  if (kind == Access::Load || kind == Access::Store) {
    for (const Touch& atomic : history.atomics) check(atomic, Access::Atomic);
  }

  if (kind == Access::Store) {
    history.store = now;
  } else {
    remember(kind == Access::Load ? history.loads : history.atomics, now);
  }
}

RaceDetector::Verdict RaceDetector::access(ByteHistory* histories, std::size_t bytes, bool shared,
                                           Access kind, std::uint32_t thread, Site site) {
  Verdict verdict;
  for (std::size_t first = 0; first < bytes;) {
    // The bytes of one value nearly always share their history.
    std::size_t end = first + 1;
    while (end < bytes && histories[end] == histories[first]) ++end;
    accessByte(histories[first], shared, kind, {thread, site, m_clock}, verdict);
    std::fill(histories + first + 1, histories + end, histories[first]);
    first = end;
  }
  if (kind >= Access::Atomic) handOver(histories, thread);
  return verdict;
}

}  // namespace voxelscope::simulator
