#include "core/lab/simulator/multiprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxelscope::simulator {
namespace {

using Kind = Event::Kind;
using State = Thread::State;

constexpr std::uint32_t kAllLanes = UINT32_MAX;
/// After so many turns a warp gives way, since it may be waiting for another.
constexpr int kSlice = 4096;

Multiprocessor* current = nullptr;

template <class Visit>
void forEachLane(std::uint32_t lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

template <class Test>
std::uint32_t lanesWhere(std::span<const Thread> warp, const Test& test) {
  std::uint32_t lanes = 0;
  for (std::size_t lane = 0; lane < warp.size(); ++lane) lanes |= test(warp[lane]) ? 1U << lane : 0;
  return lanes;
}

bool isAlive(const Thread& thread) {
  return thread.state == State::Ready || thread.state == State::Waiting;
}

}  // namespace

Multiprocessor::Multiprocessor(const Module& module, const Launch& launch, Memory& memory,
                               Clock::time_point deadline)
    : m_module(module),
      m_launch(launch),
      m_memory(memory),
      m_deadline(deadline),
      m_races(launch),
      m_judge(launch, module.code, memory, m_races, m_log),
      m_counters(module.code),
      m_body([entry = module.library.symbol<void(void**)>("voxelscope_thread"), &memory] {
        entry(memory.arguments());
      }),
      m_threadIndex(module.library.symbol<Dim3>("threadIdx")),
      m_threads(launch.block.count()) {
  *module.library.symbol<Dim3>("blockDim") = launch.block;
  *module.library.symbol<Dim3>("gridDim") = launch.grid;
  *module.library.symbol<Calls>("voxelscope_calls") = calls();
  current = this;
}

Multiprocessor::~Multiprocessor() {
  current = nullptr;
}

std::optional<Party> Multiprocessor::running() {
  if (current == nullptr || current->m_running == nullptr) return std::nullopt;
  return current->partyOf(*current->m_running);
}

Party Multiprocessor::partyOf(const Thread& thread) const {
  return {thread.number, m_module.code.lineOf(thread.event.site)};
}

Event Multiprocessor::eventAt(Kind kind, Place place) const {
  return {kind, static_cast<Site>(static_cast<const char*>(place.code) - m_memory.libraryStart()),
          m_running->depthOf(place.stack)};
}

void Multiprocessor::stopRunning(Finding::Kind kind, Place place, const std::string& what) {
  m_running->event = eventAt(Kind::Fault, place);
  m_log.add(kind, partyOf(*m_running), {},
            [&] { return m_launch.threadName(m_running->number) + " " + what + "."; });
  m_running->await(m_running->event);
}

Calls Multiprocessor::calls() {
  return {
      [](Place place) {
        const Event event = current->eventAt(Kind::Step, place);
        if (current->m_module.code.lineOf(event.site) != 0) current->m_running->await(event);
      },
      [](Place place, const volatile void* address, unsigned long bytes, unsigned long alignment,
         Access access) {
        const char* at = static_cast<const char*>(const_cast<const void*>(address));
        const bool isConstant = access == Access::Load && current->m_memory.isCode(at) &&
                                current->m_memory.regionNear(at) == nullptr;
        if (bytes == 0 || current->m_running->ownsLocal(at) || isConstant) return;
        const Event here = current->eventAt(Kind::Access, place);
        current->m_running->await({here.kind, here.site, here.depth, at, bytes, alignment, access});
      },
      [](Place place, bool predicate) {
        Event event = current->eventAt(Kind::Barrier, place);
        event.predicate = predicate;
        return current->m_running->await(event);
      },
      [](Place place, const Exchange& exchange) {
        Event event = current->eventAt(Kind::Exchange, place);
        event.exchange = &exchange;
        return current->m_running->await(event);
      },
      [](Place place) { return current->m_running->await(current->eventAt(Kind::ActiveLanes, place)); },
      [](bool beyondTheBlock) { current->m_races.passFence(beyondTheBlock); },
      [](Place place, long long index, const char* arrayType) {
        current->stopRunning(Finding::Kind::OutOfBounds, place,
                             fmt::format("uses the index {} in an array of the type {}", index, arrayType));
      },
      [](Place place, const char* what) { current->stopRunning(Finding::Kind::WrongValue, place, what); }};
}

Findings Multiprocessor::run(Trial& trial) {
  Dim3* blockIndex = m_module.library.symbol<Dim3>("blockIdx");
  for (std::uint32_t block = 0; block < m_launch.grid.count() && !m_timedOut; ++block) {
    *blockIndex = m_launch.grid.placeOf(block);
    runBlock(block);
  }
  trial.complete = m_complete && !m_timedOut;
  m_counters.collect(trial);
  Findings findings = m_log.findings();
  mergeFindings(findings, m_judge.loadsAmongAtomics());
  return findings;
}

void Multiprocessor::runBlock(std::uint32_t block) {
  m_memory.spoilShared();
  m_races.startBlock(block);
  m_blockFaulted = false;
  for (std::size_t i = 0; i < m_threads.size(); ++i) {
    Thread& thread = *(m_running = &m_threads[i]);
    thread.number = block * m_threads.size() + i;
    *m_threadIndex = thread.place = m_launch.block.placeOf(i);
    thread.start(m_body);
  }
  m_running = nullptr;
  for (bool moved = true; moved && !m_timedOut;) {
    moved = false;
    for (std::size_t first = 0; first < m_threads.size(); first += kWarpLanes)
      moved |= runWarp(warpAt(first));
    moved = moved || (!m_timedOut && breakStandstill());
  }
}

Multiprocessor::Warp Multiprocessor::warpAt(std::size_t first) {
  return Warp(m_threads).subspan(first, std::min<std::size_t>(kWarpLanes, m_threads.size() - first));
}

void Multiprocessor::resume(Thread& thread, unsigned reply) {
  *m_threadIndex = thread.place;
  m_running = &thread;
  m_judge.beforeResuming(thread);
  thread.resume(reply);
  m_judge.afterResuming(thread);
  m_running = nullptr;
}

bool Multiprocessor::outOfTime(const Thread& thread) {
  constexpr std::uint64_t kTurnsBetweenLooks = 1024;
  if (m_timedOut || ++m_turns % kTurnsBetweenLooks != 0 || Clock::now() < m_deadline) return m_timedOut;
  m_log.add(Finding::Kind::Timeout, partyOf(thread), {}, [&] {
    return m_launch.threadName(thread.number) + " was still running at the time limit. Does each loop end?";
  });
  m_timedOut = true;
  return true;
}

// Lanes within a call go before those that wait for it to return.
Multiprocessor::Lanes Multiprocessor::nextLanes(Warp warp, Lanes among) const {
  const Event* first = nullptr;
  Lanes lanes = 0;
  for (std::size_t lane = 0; lane < warp.size(); ++lane) {
    if (warp[lane].state != State::Ready || (among >> lane & 1U) == 0) continue;
    const Event& event = warp[lane].event;
    if (first == nullptr || std::pair(first->depth, event.site) < std::pair(event.depth, first->site)) {
      first = &event;
      lanes = 0;
    }
    if (event.samePlace(*first)) lanes |= 1U << lane;
  }
  return lanes;
}

bool Multiprocessor::runWarp(Warp warp) {
  constexpr int kSwapsBeforeGivingWay = 8;
  constexpr int kTurnsForTheRest = 32;
  int swaps = 0;
  for (int turn = 0; turn < kSlice; ++turn) {
    const Lanes lanes = nextLanes(warp, kAllLanes);
    if (lanes == 0 && !finishExchanges(warp)) return turn > 0;
    if (lanes == 0) continue;
    const Thread& leader = warp[std::countr_zero(lanes)];
    if (outOfTime(leader)) return false;
    const bool spins = leader.event.kind == Kind::Access && leader.event.access >= Access::Swap &&
                       ++swaps % kSwapsBeforeGivingWay == 0;
    takeTurn(warp, lanes);
    // They may be spinning on a lock that another lane of this warp holds.
    for (int i = 0; spins && i < kTurnsForTheRest; ++i) takeTurn(warp, nextLanes(warp, ~lanes));
  }
  return true;
}

void Multiprocessor::takeTurn(Warp warp, Lanes lanes) {
  if (lanes == 0) return;
  const Event& event = warp[std::countr_zero(lanes)].event;
  const Kind kind = event.kind;
  if (kind == Kind::Access) return access(warp, lanes);
  if (kind == Kind::Step) m_counters.countStep(event.site, std::popcount(lanes));
  forEachLane(lanes, [&](std::uint32_t lane) {
    if (kind == Kind::Step || kind == Kind::ActiveLanes) return resume(warp[lane], lanes);
    warp[lane].state = State::Waiting;
    if (kind == Kind::Fault) stop(warp[lane]);
  });
  if (kind == Kind::Exchange) finishExchanges(warp);
}

void Multiprocessor::stop(Thread& thread) {
  thread.fault();
  m_blockFaulted = true;
  m_complete = false;
}

void Multiprocessor::access(Warp warp, Lanes lanes) {
  const Event first = warp[std::countr_zero(lanes)].event;
  std::array<LaneAccess, kWarpLanes> made{};
  std::size_t count = 0;
  forEachLane(lanes, [&](std::uint32_t lane) {
    Thread& thread = warp[lane];
    const Region* region = m_judge.admit(thread);
    if (region == nullptr) return stop(thread);
    m_judge.record(thread, *region, m_blockFaulted);
    made.at(count++) = {lane, region, static_cast<std::size_t>(region->offsetOf(thread.event.address))};
    resume(thread);
  });
  const std::size_t warpsInBlock = (m_threads.size() + kWarpLanes - 1) / kWarpLanes;
  const std::size_t number =
      warp[0].number / m_threads.size() * warpsInBlock + (warp.data() - m_threads.data()) / kWarpLanes;
  m_counters.countRequest(number, first.site, first.access, first.bytes, first.alignment,
                          std::span(made).first(count));
}

// As in CUDA, an exchange waits for the lanes of its mask that have not ended.
bool Multiprocessor::finishExchanges(Warp warp) {
  bool finished = false;
  for (const Thread& thread : warp) {
    if (!thread.waitsAt(Kind::Exchange)) continue;
    const Lanes mask = thread.event.exchange->mask;
    const Lanes arrived = lanesWhere(warp, [mask](const Thread& other) {
      return other.waitsAt(Kind::Exchange) && other.event.exchange->mask == mask;
    });
    if ((mask & lanesWhere(warp, isAlive) & ~arrived) != 0) continue;
    exchange(warp, arrived);
    finished = true;
  }
  return finished;
}

void Multiprocessor::exchange(Warp warp, Lanes lanes) {
  std::array<unsigned long long, kWarpLanes> values{};
  std::memset(values.data(), kGarbageByte, sizeof(values));
  forEachLane(lanes, [&](std::uint32_t lane) { values.at(lane) = warp[lane].event.exchange->value; });
  if (warp[std::countr_zero(lanes)].event.exchange->orders)
    m_races.passWarpBarrier((warp.data() - m_threads.data()) / kWarpLanes, lanes);
  forEachLane(lanes, [&](std::uint32_t lane) {
    const Exchange& asked = *warp[lane].event.exchange;
    const auto isNamed = [&](std::size_t other) {
      return other < warp.size() && (asked.mask >> other & 1U) != 0;
    };
    std::string mistake;
    if (!isNamed(lane)) mistake = fmt::format("is not in its own mask, {:#010x}", asked.mask);
    if (isNamed(asked.source) && warp[asked.source].state == State::Ended)
      mistake = fmt::format("takes a value from lane {}, which has already returned", asked.source);
    if (!mistake.empty())
      m_log.add(Finding::Kind::Barrier, partyOf(warp[lane]), {},
                [&] { return m_launch.threadName(warp[lane].number) + " " + mistake + "."; });
    std::ranges::copy(values, asked.values);
  });
  forEachLane(lanes, [&](std::uint32_t lane) { resume(warp[lane], lanes); });
}

void Multiprocessor::reportStandstill(const Thread& waiting, const Thread& absent, std::string_view where) {
  if (m_blockFaulted) return;
  const bool returned = absent.state == State::Ended;
  const Party other{absent.number, returned ? 0 : partyOf(absent).line};
  m_log.add(Finding::Kind::Barrier, partyOf(waiting), other, [&] {
    return fmt::format(
        "{} waits at {}, but {} {}.", m_launch.threadName(waiting.number), where,
        m_launch.threadName(absent.number),
        returned ? "has returned without reaching it" : fmt::format("waits on line {}", other.line));
  });
}

// No thread is ready: all have ended, or they wait, for the right thing or not.
bool Multiprocessor::breakStandstill() {
  for (std::size_t first = 0; first < m_threads.size(); first += kWarpLanes) {
    const Warp warp = warpAt(first);
    const auto waiting =
        std::ranges::find_if(warp, [](const Thread& thread) { return thread.waitsAt(Kind::Exchange); });
    if (waiting == warp.end()) continue;
    const Lanes arrived = lanesWhere(warp, [&](const Thread& thread) {
      return thread.waitsAt(Kind::Exchange) && thread.event.exchange->mask == waiting->event.exchange->mask;
    });
    forEachLane(waiting->event.exchange->mask & lanesWhere(warp, isAlive) & ~arrived,
                [&](std::uint32_t lane) {
                  reportStandstill(*waiting, warp[lane], "this warp function for every lane of its mask");
                });
    exchange(warp, arrived);
    return true;
  }
  const auto waiting = std::ranges::find_if(m_threads, isAlive);
  if (waiting != m_threads.end()) releaseBarrier(*waiting);
  return waiting != m_threads.end();
}

void Multiprocessor::releaseBarrier(const Thread& first) {
  const auto isThere = [site = first.event.site](const Thread& thread) {
    return isAlive(thread) && thread.event.site == site;
  };
  const auto absent = std::ranges::find_if_not(m_threads, isThere);
  unsigned count = 0;
  for (const Thread& thread : m_threads) {
    if (absent != m_threads.end())
      reportStandstill(isThere(thread) ? thread : first, isThere(thread) ? *absent : thread,
                       "this __syncthreads()");
    count += isAlive(thread) && thread.event.predicate ? 1 : 0;
  }
  m_races.passBarrier();
  for (Thread& thread : m_threads) {
    if (isAlive(thread)) resume(thread, count);
  }
}

}  // namespace voxelscope::simulator
