#include "app/gui/jobs/job_queue.hpp"

#include "widgets/scene/graphics.hpp"

#include <unistd.h>

namespace voxelscope {

namespace {

/// On Linux this is for the calling thread, and the threads and processes that it starts.
void yieldToTheWindow() {
  constexpr int kNiceness = 10;
  std::ignore = nice(kNiceness);  // If refused, the window only answers a little later.
}

std::unique_lock<std::timed_mutex> waitForTurn(const Task& task) {
  using namespace std::chrono_literals;
  static std::timed_mutex timedWork;
  std::unique_lock turn(timedWork, std::defer_lock);
  while (!turn.try_lock_for(100ms)) task.report("Waiting for another workspace", 0);
  return turn;
}

}  // namespace

JobQueue::JobQueue(Kind kind)
    : m_kind(kind), m_thread([this, yields = graphics().software](const std::stop_token& closing) {
        if (yields) yieldToTheWindow();
        serve(closing);
      }) {}

JobQueue::~JobQueue() {
  m_stop.request_stop();
}

void JobQueue::submit(Work work) {
  {
    const std::lock_guard lock(m_mutex);
    std::exchange(m_stop, {}).request_stop();
    m_waiting = std::move(work);
  }
  m_wake.notify_one();
  setBusy(true);
}

void JobQueue::cancel() {
  m_stop.request_stop();
  setBusy(false);
}

void JobQueue::setBusy(bool busy) {
  if (busy != std::exchange(m_busy, busy)) emit busyChanged();
}

void JobQueue::serve(const std::stop_token& closing) {
  std::unique_lock lock(m_mutex);
  while (m_wake.wait(lock, closing, [this] { return m_waiting != nullptr; })) {
    const std::stop_token stop = m_stop.get_token();
    Work work = std::exchange(m_waiting, nullptr);
    lock.unlock();
    execute(work, stop);
    work = nullptr;  // Freeing what it holds can be slow, so not under the lock.
    lock.lock();
  }
}

void JobQueue::execute(const Work& work, const std::stop_token& stop) {
  const auto deliver = [this, stop](std::function<void()> action) {
    QMetaObject::invokeMethod(
        this,
        [stop, action = std::move(action)] {
          if (!stop.stop_requested()) action();
        },
        Qt::QueuedConnection);
  };
  const auto report = [&](const std::string& activity, double fraction) {
    deliver([this, activity, fraction] { emit progressed(QString::fromStdString(activity), fraction); });
  };
  try {
    const auto turn =
        m_kind == Kind::Timed ? waitForTurn({stop, report}) : std::unique_lock<std::timed_mutex>();
    if (!stop.stop_requested()) work({{stop, report}, deliver});
  } catch (const Cancelled&) {
    // Whoever cancelled has moved on.
  } catch (const std::exception& failure) {
    deliver([this, reason = explain(failure)] { emit failed(QString::fromStdString(reason)); });
  }
  deliver([this] { setBusy(false); });
}

}  // namespace voxelscope
