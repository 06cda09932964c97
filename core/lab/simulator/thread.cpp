#include "core/lab/simulator/thread.hpp"

#include "core/lab/trial.hpp"

#include <cstring>

namespace voxelscope::simulator {
namespace {

namespace context = boost::context;

/// Unwinds a thread that may not go on.
struct Stopped {};

struct BorrowedStack {
  char* bottom;

  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = Thread::kStackBytes;
    stack.sp = bottom + stack.size;
    return stack;
  }
  void deallocate(context::stack_context&) const {}
};

/// So that a local variable which was never set is not 0 by luck.
[[gnu::noinline]] void spoilStack() {
  std::array<char, 1024> below;
  std::memset(below.data(), kGarbageByte, below.size());
  asm volatile(""
               :
               : "r"(below.data())
               : "memory");  // Otherwise the compiler drops stores that nothing reads.
}

}  // namespace

void Thread::start(const std::function<void()>& body) {
  m_fibre = context::fiber(std::allocator_arg, BorrowedStack{m_stack.data()},
                           [this, &body](context::fiber&& scheduler) {
                             m_scheduler = std::move(scheduler);
                             try {
                               spoilStack();
                               body();
                             } catch (const Stopped&) {
                               state = State::Faulted;
                             }
                             return std::move(m_scheduler);
                           });
  event = {};
  resume();
}

void Thread::resume(unsigned reply) {
  m_reply = reply;
  state = State::Ready;
  m_fibre = std::move(m_fibre).resume();
  if (!m_fibre && state != State::Faulted) state = State::Ended;
}

void Thread::fault() {
  m_stopping = true;
  if (m_fibre) resume();
  m_stopping = false;
}

unsigned Thread::await(const Event& next) {
  event = next;
  m_scheduler = std::move(m_scheduler).resume();
  if (m_stopping) throw Stopped();
  return m_reply;
}

}  // namespace voxelscope::simulator
