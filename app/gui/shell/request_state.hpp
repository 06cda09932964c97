#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "app/gui/sequence/frame_host.hpp"
#include "app/gui/shell/settings_undo.hpp"
#include "core/base/parallel.hpp"
#include "core/base/parameter.hpp"
#include "core/run/evaluator.hpp"

namespace voxelscope {

/// A template can have no signal of its own.
class StateSignals : public QObject {
  Q_OBJECT

signals:
  /// The user's own choice has loaded.
  void opened(const std::vector<std::string>& names);
  void inputChanged(bool isNextFrame = false);
  void requestChanged();
  /// The report has changed, or work has begun or ended.
  void stateChanged();
  void rejected(const QString& reason);
  /// Work begins that makes the last error old news.
  void tryingAgain();
  /// Work that would go on by itself must not. The second comes too if that is the user's own wish.
  void cancelled();
  void stopped();
  void historyChanged();
  /// A pinned report of another input has been brought back.
  void recalledOtherInput();
  /// It comes just before a new input is taken, with the drive that it is a frame of, or null.
  void framesOpened(const std::shared_ptr<const voxelscope::Drive>& drive);
  /// It comes once a study is on show.
  void sequenceRestored(const std::optional<voxelscope::Sequence>& sequence);
};

/// The state of a workspace: what is open, what is asked for, what has been answered so far, and the reports
/// that were pinned. A job must use no member of a subclass, since those are destroyed before its thread
/// ends.
template <class P>
class RequestState : public StateSignals, public FrameHost {
public:
  using Backend = typename P::Backend;
  using Report = typename P::Report;
  using ReportPtr = std::shared_ptr<const Report>;

  RequestState(const Backends<Backend>& backends, Machine machine, RedrawWatch& redraws)
      : m_backends(backends),
        m_machine(std::move(machine)),
        m_redraws(redraws),
        m_evaluator(backends, availableThreads()) {
    connect(&m_jobs, &JobQueue::busyChanged, this, [this] {
      if (!m_jobs.busy()) m_loading = m_answering = false;
      emit stateChanged();
    });
    // Settings suit the input that they were made for.
    connect(this, &StateSignals::inputChanged, this, [this](bool isNextFrame) {
      if (!isNextFrame) m_undo.clear();
    });
  }

  void cancel() {
    emit cancelled();
    emit stopped();
    m_jobs.cancel();
  }

  /// For work that overtakes the answer.
  void submitOther(JobQueue::Work work) {
    m_loading = m_answering = false;
    m_jobs.submit(std::move(work));
    emit stateChanged();
  }

  /// Adds the present report to the history.
  void pin() {
    if (!m_report || m_report->run(0) == nullptr || std::ranges::count(m_history, m_report) > 0) return;
    m_history.push_back(m_report);
    emit historyChanged();
  }

  void unpin(std::size_t index) {
    m_history.erase(m_history.begin() + static_cast<std::ptrdiff_t>(index));
    emit historyChanged();
  }

  /// Shows a pinned report with its input and settings, and runs nothing.
  void recall(std::size_t index) {
    const ReportPtr report = m_history.at(index);
    cancel();
    const bool otherInput = !isOpen(*report);
    m_undo.clear();
    show(report);
    if (otherInput) emit recalledOtherInput();
  }

  const Backends<Backend>& backends() const { return m_backends; }
  /// The machine that this window runs on. A report has its own.
  const Machine& machine() const { return m_machine; }
  RedrawWatch& redraws() const { return m_redraws; }
  /// As much of the answer to the last request as there is yet. It may be null until something has been
  /// opened.
  const ReportPtr& report() const { return m_report; }
  const std::vector<ReportPtr>& history() const { return m_history; }
  /// All timed work goes through this one queue, so that none of it overlaps.
  JobQueue& jobs() { return m_jobs; }
  const JobQueue& jobs() const { return m_jobs; }
  bool loading() const { return m_loading; }
  QUndoStack& undoStack() { return m_undo; }
  /// More of the report is on its way.
  bool answering() const { return m_answering && m_jobs.busy(); }
  bool isFromElsewhere(const Report& report) const { return report.machine.summary() != m_machine.summary(); }

  std::optional<Note> frameNote() const override {
    if (!m_report || m_report->run(0) == nullptr) return std::nullopt;
    const Report& report = *m_report;
    const std::array labels{report.label(0), report.has(1) ? report.label(1) : ""};
    return Note{labels[0] + "\n" + labels[1] + "\n" + report.machine.summary() + "\n" + conditionsOf(report),
                valuesOf(report),
                {report.totalMs(0), report.totalMs(1)},
                labels};
  }

  /// Text that tells a report from any other, since times are never the same twice. Sides that are not
  /// backends may have none.
  std::string markOf(const Report& report) const {
    std::string mark = report.inputName() + "\n" + conditionsOf(report) + "\n";
    for (std::size_t side = 0; side < 2; ++side) {
      if (report.timings(side) != nullptr) mark += exactText(report.timings(side)->total.mean) + " ";
      if (report.run(side) == nullptr) continue;
      mark += exactText(report.run(side)->firstCallMs) + " ";
      if constexpr (requires { report.run(side)->program; }) {
        if (const auto& program = report.run(side)->program) mark += exactText(program->processMs) + " ";
      }
    }
    return mark;
  }

protected:
  /// For a frame's note: the settings as text, and the figures.
  virtual std::string conditionsOf(const Report& report) const = 0;
  virtual FrameValues valuesOf(const Report& report) const = 0;
  /// Whether this report is of the input that is open.
  virtual bool isOpen(const Report& report) const = 0;
  /// Sees each copy of a growing report before it is shown, and may amend it.
  virtual void adopt(const std::shared_ptr<Report>&) {}

  /// Shows a finished report, and runs nothing.
  virtual void show(const ReportPtr& report) {
    const bool sameInput = isOpen(*report);
    m_loading = false;
    m_report = report;
    if (!sameInput) emit inputChanged();
    emit requestChanged();
    emit stateChanged();
  }

  /// Shows a study's report. Reports that were pinned here stay, after the study's own.
  void showStudy(const ReportPtr& report, const std::vector<ReportPtr>& pinned,
                 const std::optional<Sequence>& sequence) {
    emit framesOpened(nullptr);
    std::erase_if(m_history, [&](const ReportPtr& ours) {
      return std::ranges::any_of(pinned,
                                 [&](const ReportPtr& saved) { return markOf(*ours) == markOf(*saved); });
    });
    m_history.insert(m_history.begin(), pinned.begin(), pinned.end());
    show(report);
    emit historyChanged();
    emit sequenceRestored(sequence);
  }

  /// `load` runs on the job's thread, and `take` then gets its result on this one.
  template <class Load, class Take>
  void loadWith(Load load, Take take) {
    m_loading = true;
    m_answering = false;
    m_jobs.submit([this, load, take](const Job& job) {
      job.deliver([this, take, loaded = load(job.task)] {
        m_loading = false;
        take(loaded);
      });
    });
    emit stateChanged();
  }

  /// The same for the user's own choice.
  template <class Load, class Take>
  void openWith(const std::vector<std::string>& names, Load load, Take take) {
    emit cancelled();
    loadWith(std::move(load), [this, names, take](const auto& loaded) {
      emit opened(names);
      take(loaded);
    });
  }

  /// If `change` throws, the user is told and the controls go back.
  bool accepts(const std::function<void()>& change) {
    const std::string refusal = m_loading ? "a file is being opened" : refusalOf(change);
    if (refusal.empty()) return true;
    emit requestChanged();
    emit rejected(QString::fromStdString("Not changed: " + refusal + "."));
    return false;
  }

  /// Makes an edit one that can be undone. `apply` gets a request, and whether a drive has since moved on to
  /// another frame.
  template <class Request, class Apply>
  void noteEdit(const Request& before, const Request& after, Apply apply) {
    const auto stepTo = [&](const Request& request) {
      return [this, apply, request, frame = frameName()] { apply(request, frameName() != frame); };
    };
    m_undo.record(stepTo(before), stepTo(after));
  }

  /// A study may name a GPU backend that cannot run here, and a GPU may be lost.
  bool isMissing(const std::string& name) const {
    const Backend* backend = m_backends.find(name);
    return backend != nullptr && backend->onGpu() && !backend->available();
  }

  /// Puts a side that cannot run here back to the usual one, without making the two the same.
  void replaceMissing(std::array<std::string, 2>& sides, const std::array<std::string, 2>& usual) const {
    if (!isMissing(sides[0]) && !isMissing(sides[1])) return;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (isMissing(sides[side])) sides[side] = usual[side];
    }
    if (sides[0] == sides[1]) sides = usual;
  }

  /// What another machine measured cannot be had again here, so it is pinned before it is replaced.
  void keepIfFromElsewhere() {
    if (m_report && isFromElsewhere(*m_report)) pin();
  }

  /// Shows `blank`, and then each part of the answer as it comes.
  void ask(const Report& blank, bool everyBackend) {
    const bool sameInput = isOpen(blank);
    if (sameInput) keepIfFromElsewhere();
    m_report = std::make_shared<const Report>(blank);
    if (!sameInput) emit inputChanged();
    emit requestChanged();
    answer(everyBackend);
  }

  /// See FrameHost::Show. An edit may overtake it, and the frame is then not shown.
  void askForFrame(const Report& blank, bool playing) {
    keepIfFromElsewhere();
    if (!playing) {
      takeFrame(std::make_shared<Report>(blank));
      return answer(false);
    }
    submitOther([this, blank](const Job& job) {
      const auto report = std::make_shared<Report>(blank);
      const std::string refusal = refusalOf([&] {
        evaluator().answer(*report, {.answerAlone = true}, {job.task.stop, {}});
      });
      job.deliver([this, report] { takeFrame(report); });
      if (!refusal.empty()) throw Error(refusal);
    });
  }

  /// Called once the report is of another frame of the same drive, before anyone is told.
  virtual void followFrame() {}

  /// Answers the blank report that is on show.
  void answer(bool everyBackend) {
    emit tryingAgain();
    m_answering = true;
    m_jobs.submit([this, blank = m_report, everyBackend, news = newsOfGpu()](const Job& job) {
      Report report = *blank;
      report.gpuFault = news;
      if (everyBackend) m_evaluator.addEveryBackend(report);
      evaluator().answer(report, Repetition::whileWaitedFor(m_redraws), job.task, [&] {
        m_redraws.expect();
        job.deliver([this, copy = std::make_shared<Report>(report)] { takeAnswer(copy); });
      });
    });
    emit stateChanged();
  }

  /// The next answer makes its runners anew, so that its first calls are its own.
  void startAfresh() { m_wantsFreshRunners = true; }

  /// For the job's thread alone.
  Evaluator<P>& evaluator() {
    if (m_wantsFreshRunners.exchange(false)) m_evaluator.forget();
    return m_evaluator;
  }

  const Backends<Backend>& m_backends;
  Machine m_machine;
  RedrawWatch& m_redraws;
  ReportPtr m_report;
  bool m_loading = false;

private:
  /// Other work may have lost the GPU, and this workspace has yet to say why it now uses the CPU.
  std::string newsOfGpu() const {
    const auto gpu = std::ranges::find_if(m_backends, &Backend::onGpu);
    if (m_saidGpuIsLost || !m_machine.gpu.usable() || gpu == m_backends.end() || gpu->available()) return {};
    return "Carrying on with the CPU, since " + gpu->unavailable() + ".";
  }

  void takeFrame(const std::shared_ptr<Report>& report) {
    m_report = report;
    followFrame();
    emit inputChanged(true);
    takeAnswer(report);
    emit requestChanged();
  }

  void takeAnswer(const std::shared_ptr<Report>& report) {
    // After the loss of the GPU, side A's list shows the backend that took over.
    if constexpr (requires { report->request.sides; }) report->request.sides[0] = report->sides[0].side.name;
    adopt(report);
    m_saidGpuIsLost = m_saidGpuIsLost || !report->gpuFault.empty();
    // A report that was pinned before its timings came gets them too.
    const auto pinned = std::ranges::find(m_history, std::exchange(m_report, report));
    if (pinned != m_history.end()) {
      *pinned = report;
      emit historyChanged();
    }
    emit stateChanged();
  }

  bool m_answering = false;
  bool m_saidGpuIsLost = false;
  std::vector<ReportPtr> m_history;
  SettingsUndo m_undo;
  std::atomic<bool> m_wantsFreshRunners = false;
  Evaluator<P> m_evaluator;
  /// Last, so that its thread ends before anything it uses does.
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
