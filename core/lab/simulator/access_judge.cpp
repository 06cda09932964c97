#include "core/lab/simulator/access_judge.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope::simulator {
namespace {

std::string_view verbOf(Access access) {
  if (access == Access::Load) return "reads";
  return access == Access::Store ? "writes" : "atomically changes";
}

std::string whyRefused(const Event& event, const Region* region) {
  if (region == nullptr)
    return fmt::format("the address {:#x}, which is in none of the kernel's arrays",
                       reinterpret_cast<std::uintptr_t>(event.address));
  const std::string element = region->elementName(event.address, event.bytes);
  if (region->holds(event.address, 1) && !region->holds(event.address, event.bytes))
    return fmt::format("{} bytes from {} on, but {}", event.bytes, element, region->extentText(event.bytes));
  if (!region->holds(event.address, event.bytes)) return element + ", but " + region->extentText(event.bytes);
  if (region->space == Region::Space::ReadOnly && event.access != Access::Load)
    return element + ", which is constant";
  return fmt::format("{} bytes at {}, whose address is no multiple of {}. A GPU faults on that", event.bytes,
                     element, event.alignment);
}

}  // namespace

const Region* AccessJudge::admit(const Thread& thread) {
  const Event& event = thread.event;
  const Region* region = m_memory.regionNear(event.address);
  if (region != nullptr && region->holds(event.address, event.bytes) &&
      reinterpret_cast<std::uintptr_t>(event.address) % event.alignment == 0 &&
      (region->space != Region::Space::ReadOnly || event.access == Access::Load))
    return region;
  m_log.add(Finding::Kind::OutOfBounds, partyOf(thread, event), {}, [&] {
    return fmt::format("{} {} {}.", m_launch.threadName(thread.number), verbOf(event.access),
                       whyRefused(event, region));
  });
  return nullptr;
}

void AccessJudge::record(const Thread& thread, const Region& region, bool blockFaulted) {
  const Event& event = thread.event;
  const RaceDetector::Verdict verdict =
      m_races.access(region.historyAt(region.offsetOf(event.address)), event.bytes,
                     region.space == Region::Space::Shared, event.access, thread.number, event.site);
  noteGuesses(thread);
  if (verdict.uninitialised && !blockFaulted)
    m_log.add(Finding::Kind::Uninitialised, partyOf(thread, event), {}, [&] {
      return fmt::format("{} {} {} before any thread has written it. Shared memory does not start as zeros.",
                         m_launch.threadName(thread.number), verbOf(event.access),
                         region.elementName(event.address, event.bytes));
    });
  if (verdict.clash) {
    reportRace(thread, event, region, *verdict.clash);
  } else if (verdict.overwritten) {
    Overwrite& overwrite = overwriteOf(thread);
    m_openOverwrites += overwrite.region == nullptr ? 1 : 0;
    overwrite = {&region, event, *verdict.overwritten, {}};
  }
}

void AccessJudge::noteGuesses(const Thread& thread) {
  const Event& event = thread.event;
  auto& recent = m_recentLoads[thread.number % m_recentLoads.size()];
  if (event.access == Access::Load) {
    std::shift_right(recent.begin(), recent.end(), 1);
    recent[0] = {event.address, event.site};
  } else if (event.access == Access::CompareAndSwap) {
    for (const Load& load : recent) {
      if (load.address == event.address) m_guesses.insert(load.site);
    }
  }
}

Findings AccessJudge::loadsAmongAtomics() const {
  Findings all;
  for (const auto& [site, log] : m_loadsAmongAtomics) {
    if (!m_guesses.contains(site)) mergeFindings(all, log.findings());
  }
  return all;
}

void AccessJudge::beforeResuming(const Thread& thread) {
  if (m_openOverwrites == 0) return;
  Overwrite& overwrite = overwriteOf(thread);
  if (overwrite.region != nullptr) overwrite.before.assign(overwrite.store.address, overwrite.store.bytes);
}

void AccessJudge::afterResuming(const Thread& thread) {
  if (m_openOverwrites == 0) return;
  Overwrite& overwrite = overwriteOf(thread);
  if (overwrite.region == nullptr) return;
  if (overwrite.before != std::string_view(overwrite.store.address, overwrite.store.bytes)) {
    reportRace(thread, overwrite.store, *overwrite.region, {overwrite.earlier, Access::Store});
  } else if (thread.state == Thread::State::Ready && thread.event.kind == Event::Kind::Access &&
             thread.event.access == Access::Load) {
    return;  // The copy of a struct announces its store and then its load, before it makes either.
  }
  overwrite.region = nullptr;
  --m_openOverwrites;
}

void AccessJudge::reportRace(const Thread& thread, const Event& event, const Region& region,
                             const RaceDetector::Clash& clash) {
  const Party other{clash.earlier.thread, m_code.lineOf(clash.earlier.site)};
  const auto [lesser, greater] = std::minmax(event.access, clash.access);
  FindingLog& log = lesser == Access::Load && greater >= Access::Atomic
                        ? m_loadsAmongAtomics[event.access == Access::Load ? event.site : clash.earlier.site]
                        : m_log;
  log.add(Finding::Kind::Race, partyOf(thread, event), other, [&] {
    const std::uint64_t blockThreads = m_launch.block.count();
    const bool oneBlock = other.thread / blockThreads == thread.number / blockThreads;
    return fmt::format("{} {} {}, which {} {} on line {}. {}", m_launch.threadName(thread.number),
                       verbOf(event.access), region.elementName(event.address, event.bytes),
                       m_launch.threadName(other.thread), verbOf(clash.access), other.line,
                       oneBlock ? "No barrier lies between them." : "Blocks run in any order, or at once.");
  });
}

}  // namespace voxelscope::simulator
