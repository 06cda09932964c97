#pragma once

#include "core/base/task.hpp"

#include <QObject>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace voxelscope {

/// What running work is handed.
struct Job {
  Task task;
  /// Runs a function on the UI thread, unless the job has been cancelled or overtaken by then.
  std::function<void(std::function<void()>)> deliver;
};

/// Runs work off the UI thread, one piece at a time. A newer request cancels and overtakes an older one.
class JobQueue : public QObject {
  Q_OBJECT
public:
  using Work = std::function<void(const Job&)>;

  /// The work of all timed queues takes turns, so that none disturbs another's figures.
  enum class Kind { Untimed, Timed };

  JobQueue() : JobQueue(Kind::Untimed) {}
  explicit JobQueue(Kind kind);
  /// Cancels, and waits for the work to stop.
  ~JobQueue() override;

  void submit(Work work);
  void cancel();
  /// Whether an answer is still expected.
  bool busy() const { return m_busy; }

signals:
  void busyChanged();
  void progressed(const QString& activity, double fraction);
  void failed(const QString& reason);

private:
  void serve(const std::stop_token& closing);
  void execute(const Work& work, const std::stop_token& stop);
  void setBusy(bool busy);

  Kind m_kind;
  bool m_busy = false;
  std::mutex m_mutex;
  std::condition_variable_any m_wake;
  Work m_waiting;
  /// Of the newest request.
  std::stop_source m_stop;
  std::jthread m_thread;
};

}  // namespace voxelscope
