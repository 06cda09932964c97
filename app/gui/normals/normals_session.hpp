#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/report/report.hpp"

#include <map>

namespace voxelscope {

/// The state of the Normals workspace: what is open, what is asked for, and what has been answered so far.
class NormalsSession : public QObject {
  Q_OBJECT
public:
  using ReportPtr = std::shared_ptr<const NormalsReport>;

  NormalsSession(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws);

  /// Loads, takes the suggested settings and runs. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// These three run again at once.
  void setSettings(const NormalsSettings& settings);
  void setBackendA(const std::string& name);
  void setBackendB(const std::string& name);
  void run() { start(false); }
  /// Sides A and B, and then every other available backend.
  void benchmark() { start(true); }
  void cancel();

  const NormalsBackends& backends() const { return m_backends; }
  const Machine& machine() const { return m_machine; }
  /// Its cloud is null until something has been opened.
  const Input& input() const { return m_input; }
  const NormalsSettings& settings() const { return m_settings; }
  const std::string& backendA() const { return m_backendA; }
  const std::string& backendB() const { return m_backendB; }
  /// The backends of the last request, A and B first.
  const std::vector<std::string>& requested() const { return m_requested; }
  /// As much of the answer to the last request as there is yet. Null until side A has answered.
  const ReportPtr& report() const { return m_report; }
  /// Null unless side A has answered the last request.
  const NormalsRun* runOfA() const { return m_report ? m_report->runOf(m_requested.front()) : nullptr; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }

signals:
  void inputChanged();
  void settingsChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();

private:
  struct Request {
    NormalsReport report;
    std::vector<std::string> backends;
  };

  void start(bool everyBackend);
  /// These run on the job's thread.
  void answer(Request request, const Job& job);
  BackendSession& sessionFor(const std::string& backend, const CloudPtr& cloud);

  const NormalsBackends& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  Input m_input;
  NormalsSettings m_settings;
  std::string m_backendA;
  std::string m_backendB = "pcl";
  std::vector<std::string> m_requested;
  ReportPtr m_report;
  bool m_loading = false;

  /// The job's thread alone uses these. They keep A's and B's buffers from one slider move to the next.
  std::map<std::string, BackendSession> m_sessions;
  CloudPtr m_sessionCloud;

  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs;
};

}  // namespace voxelscope
