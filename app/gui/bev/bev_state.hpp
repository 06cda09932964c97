#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/bev/opening.hpp"
#include "core/study/bev_study.hpp"

namespace voxelscope {

/// The state of the BEV workspace: what is open, what is asked for, and what has been answered so far.
class BevState : public QObject {
  Q_OBJECT
public:
  static constexpr std::size_t kSoakFrames = 1000;

  BevState(const std::vector<BevBackend>& backends, Machine machine, RedrawWatch& redraws);

  /// See openTogether(); or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// Runs again at once. An edit that throws UsageError, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(BevRequest&)>& change);
  /// These three also try again to read any image or sweep that was missing.
  void run() { start(Work::Rerun); }
  void benchmark() { start(Work::Benchmark); }
  void soak() { start(Work::Soak); }
  void cancel() { m_jobs.cancel(); }

  const std::vector<BevBackend>& backends() const { return m_backends; }
  /// This one. A report has its own.
  const Machine& machine() const { return m_machine; }
  /// As much of the answer to the last request as there is yet. Null until something has been opened.
  const BevReportPtr& report() const { return m_report; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }
  /// More of the report is on its way.
  bool answering() const { return m_jobs.busy() && !m_loading; }
  bool soaking() const { return answering() && m_work == Work::Soak; }

signals:
  void opened(const std::vector<std::string>& names);
  void studyOpened(const voxelscope::BevStudy& study);
  void inputChanged();
  void requestChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();
  void rejected(const QString& reason);

private:
  enum class Work { Edit, Rerun, Benchmark, Soak };

  void take(const BevOpening& opening);
  void take(const BevStudy& study);
  std::array<std::string, 2> usualSides() const;
  void ask(const BevInput& input, BevRequest request, Work work);
  void start(Work work);

  const std::vector<BevBackend>& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  BevReportPtr m_report;
  /// The last answer for this input, with the last features that it had.
  BevReportPtr m_earlier;
  bool m_loading = false;
  Work m_work = Work::Edit;
  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
