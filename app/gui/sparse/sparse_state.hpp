#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "app/gui/shell/choices.hpp"
#include "core/study/sparse_study.hpp"

namespace voxelscope {

using SparseDisplay = SharedChoices<SparseChoices>;

/// The state of the Sparse conv workspace: what is open, what is asked for, and what has been answered so
/// far.
class SparseState : public QObject {
  Q_OBJECT
public:
  SparseState(const std::vector<SparseBackend>& backends, Machine machine, RedrawWatch& redraws);

  /// A study; or point clouds, or indices and features, or a net, or a net with either. If it fails, what was
  /// open stays.
  void open(const std::vector<std::string>& names);
  /// Runs again at once. An edit that throws, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(SparseRequest&)>& change);
  void run();
  void benchmark();
  /// Times side A against its dense rival.
  void sweep(std::size_t channels);
  void cancel() { m_jobs.cancel(); }

  const std::vector<SparseBackend>& backends() const { return m_backends; }
  /// This one. A report has its own.
  const Machine& machine() const { return m_machine; }
  /// As much of the answer to the last request as there is yet. Null until something has been opened.
  const SparseReportPtr& report() const { return m_report; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }
  /// More of the report is on its way.
  bool answering() const { return m_jobs.busy() && !m_loading; }

signals:
  void opened(const std::vector<std::string>& names);
  void studyOpened(const voxelscope::SparseStudy& study);
  void inputChanged();
  void requestChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();
  void rejected(const QString& reason);

private:
  struct Opening {
    SparseInputPtr input;
    SparseRequest request;
    std::vector<std::string> netWarnings;
  };

  Opening load(const std::vector<std::string>& names, const SparseReportPtr& before, const Task& task) const;
  void take(const SparseStudy& study);
  void take(const Opening& opening);
  void ask(const SparseInputPtr& input, SparseRequest request, bool everyBackend = false);
  void amend(const std::function<void(SparseReport&)>& change);

  const std::vector<SparseBackend>& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  SparseReportPtr m_report;
  /// Of the net that was read last, for as long as it is not edited.
  std::pair<SparseNet, std::vector<std::string>> m_netWarnings;
  bool m_loading = false;
  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
