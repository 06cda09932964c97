#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/normals/sides/evaluator.hpp"
#include "core/normals/study/study.hpp"

namespace voxelscope {

/// What the sidebar asks for.
struct NormalsRequest {
  std::array<Side, 2> sides;
  /// Otherwise B takes A's.
  bool bHasOwnSettings = false;
  bool sameCentroids = false;
};

/// The state of the Normals workspace: what is open, what is asked for, and what has been answered so far.
class NormalsSession : public QObject {
  Q_OBJECT
public:
  NormalsSession(const NormalsBackends& backends, Machine machine, RedrawWatch& redraws);

  /// Clouds, a folder of them, or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// Keeps the settings and the view. A `brief` run is timed less, and shown only when it is whole.
  void openFrame(const std::string& path, bool brief);
  /// These run again at once.
  void setRequest(NormalsRequest request);
  void setSettings(std::size_t side, const NormalsSettings& settings);
  void run() { start(false); }
  /// Sides A and B, and then every other available backend.
  void benchmark() { start(true); }
  void cancel();

  /// Adds the present report to the history.
  void pin();
  void unpin(std::size_t index);
  /// Shows a finished report with its input and settings, and runs nothing.
  void recall(const ReportPtr& report);

  const NormalsBackends& backends() const { return m_backends; }
  /// This one. A report has its own.
  const Machine& machine() const { return m_machine; }
  RedrawWatch& redraws() const { return m_redraws; }
  /// Its cloud is null until something has been opened.
  const Input& input() const { return m_input; }
  const NormalsRequest& request() const { return m_request; }
  const NormalsSettings& settings() const { return m_request.sides[0].settings; }
  /// As much of the answer to the last request as there is yet. Never null.
  const ReportPtr& report() const { return m_report; }
  const std::vector<ReportPtr>& history() const { return m_history; }
  /// All timed work goes through this one queue, so that none of it overlaps.
  JobQueue& jobs() { return m_jobs; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }
  /// More of the report is on its way.
  bool answering() const { return m_answering && m_jobs.busy(); }
  /// For work that overtakes the answer.
  void submitOther(JobQueue::Work work);

signals:
  /// The user's own choice has loaded, with the frames of a folder.
  void opened(const std::vector<std::string>& names, const std::vector<std::string>& frames);
  void studyOpened(const voxelscope::Study& study);
  void inputChanged(bool isNextFrame);
  void requestChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();
  void historyChanged();
  void recalledOtherInput();
  void cancelled();

private:
  void load(JobQueue::Work work);
  void takeInput(const Input& input);
  void takeStudy(const Study& study);
  void takeReport(const ReportPtr& report);
  /// The request, with nothing answered.
  NormalsReport blankReport();
  void start(bool everyBackend);
  /// On the job's thread.
  void answer(NormalsReport report, bool everyBackend, const Job& job);

  const NormalsBackends& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  Input m_input;
  NormalsRequest m_request;
  ReportPtr m_report = std::make_shared<NormalsReport>();
  std::vector<ReportPtr> m_history;
  bool m_loading = false;
  bool m_answering = false;

  /// The job's thread alone uses it.
  Evaluator m_evaluator;
  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
