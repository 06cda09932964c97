#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/timing/machine.hpp"
#include "core/timing/repeat.hpp"

#include <algorithm>

namespace voxelscope {

/// A template can have no signal of its own.
class StateSignals : public QObject {
  Q_OBJECT
signals:
  void opened(const std::vector<std::string>& names);
  void inputChanged();
  void requestChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();
  void rejected(const QString& reason);
};

/// The state of a workspace: what is open, what is asked for, and what has been answered so far. A job must
/// use no member of a subclass, since those are destroyed before its thread ends.
template <class Backend, class Report>
class RequestState : public StateSignals {
public:
  using ReportPtr = std::shared_ptr<const Report>;

  RequestState(const std::vector<Backend>& backends, Machine machine, RedrawWatch& redraws)
      : m_backends(backends), m_machine(std::move(machine)), m_redraws(redraws) {
    connect(&m_jobs, &JobQueue::busyChanged, this, [this] {
      if (!m_jobs.busy()) m_loading = false;
      emit stateChanged();
    });
  }

  void cancel() { m_jobs.cancel(); }

  const std::vector<Backend>& backends() const { return m_backends; }
  /// This one. A report has its own.
  const Machine& machine() const { return m_machine; }
  /// As much of the answer to the last request as there is yet. Null until something has been opened.
  const ReportPtr& report() const { return m_report; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }
  /// More of the report is on its way.
  bool answering() const { return m_jobs.busy() && !m_loading; }

protected:
  /// `load` runs on the job's thread, and `take` then gets its result on this one.
  template <class Load, class Take>
  void openWith(const std::vector<std::string>& names, Load load, Take take) {
    m_loading = true;
    m_jobs.submit([this, names, load, take](const Job& job) {
      job.deliver([this, names, take, loaded = load(job.task)] {
        m_loading = false;
        emit opened(names);
        take(loaded);
      });
    });
    emit stateChanged();
  }

  /// Shows a study's report, and runs nothing.
  void showSaved(const Report& report) {
    m_report = std::make_shared<const Report>(report);
    emit inputChanged();
    emit requestChanged();
    emit stateChanged();
  }

  /// If `change` throws, the user is told and the controls go back.
  bool accepts(const std::function<void()>& change) {
    const std::string refusal = m_loading ? "a file is being opened" : refusalOf(change);
    if (refusal.empty()) return true;
    emit requestChanged();
    emit rejected(QString::fromStdString("Not changed: " + refusal + "."));
    return false;
  }

  /// Puts a side that cannot run here back to the usual one, without making the two the same.
  void replaceMissing(std::array<std::string, 2>& sides, const std::array<std::string, 2>& usual) const {
    if (!isMissing(sides[0]) && !isMissing(sides[1])) return;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (isMissing(sides[side])) sides[side] = usual[side];
    }
    if (sides[0] == sides[1]) sides = usual;
  }

  /// Shows `blank`, and then each part of the answer as it comes. `evaluate` takes the report, a function to
  /// call when it has grown, and the task; it runs on the job's thread. `taken` may amend each copy.
  template <class Evaluate>
  void answerWith(const Report& blank, bool sameInput, Evaluate evaluate,
                  const std::function<void(const std::shared_ptr<Report>&)>& taken = {}) {
    m_report = std::make_shared<const Report>(blank);
    if (!sameInput) emit inputChanged();
    emit requestChanged();
    m_jobs.submit([this, blank, evaluate, taken](const Job& job) {
      Report report = blank;
      const std::function<void()> onAnswer = [&] {
        m_redraws.expect();
        job.deliver([this, taken, copy = std::make_shared<Report>(report)] {
          if (taken) taken(copy);
          m_report = copy;
          emit stateChanged();
        });
      };
      evaluate(report, onAnswer, job.task);
    });
    emit stateChanged();
  }

  /// A study may name a GPU backend that cannot run here.
  bool isMissing(const std::string& name) const {
    const auto backend = std::ranges::find(m_backends, name, &Backend::name);
    return backend != m_backends.end() && !backend->unavailable.empty();
  }

  const std::vector<Backend>& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  ReportPtr m_report;
  bool m_loading = false;
  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
