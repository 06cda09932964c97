#pragma once

#include "core/lab/launch.hpp"
#include "core/lab/simulator/mapping.hpp"
#include "core/lab/simulator/race_detector.hpp"

#include <boost/context/fiber.hpp>

#include <functional>

namespace voxelscope::simulator {

/// What a thread is about to do.
struct Event {
  enum class Kind { Step, Access, Barrier, Exchange, ActiveLanes, Fault };

  Kind kind = Kind::Step;
  Site site = 0;
  /// Bytes of stack in use, which grow with each call.
  std::size_t depth = 0;

  const char* address = nullptr;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  Access access = Access::Load;
  bool predicate = false;
  const Exchange* exchange = nullptr;

  bool samePlace(const Event& other) const {
    return site == other.site && depth == other.depth && kind == other.kind;
  }
};

/// A simulated thread: a fibre that stops before each thing that the simulator watches.
class Thread {
public:
  enum class State { Ready, Waiting, Ended, Faulted };

  static constexpr std::size_t kStackBytes = 256 * 1024;

  Thread() = default;
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() { fault(); }

  /// Starts `body`, and runs it up to its first event.
  void start(const std::function<void()>& body);
  /// Runs up to the next event. `reply` is what the last one returns.
  void resume(unsigned reply = 0);
  /// Ends it where it stands, unless it has ended.
  void fault();

  /// For the thread itself: gives way until it is resumed.
  unsigned await(const Event& next);

  std::size_t depthOf(const void* stack) const {
    return m_stack.data() + kStackBytes - static_cast<const char*>(stack);
  }
  bool ownsLocal(const char* address) const {
    return address >= m_stack.data() && address < m_stack.data() + kStackBytes;
  }
  bool waitsAt(Event::Kind kind) const { return state == State::Waiting && event.kind == kind; }

  State state = State::Ended;
  Event event;
  /// As Launch numbers it, and within its block.
  std::uint32_t number = 0;
  Dim3 place;

private:
  Mapping m_stack = Mapping(kStackBytes, kStackBytes);
  unsigned m_reply = 0;
  bool m_stopping = false;
  boost::context::fiber m_scheduler;
  boost::context::fiber m_fibre;
};

}  // namespace voxelscope::simulator
