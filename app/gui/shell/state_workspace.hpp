#pragma once

#include "app/gui/sequence/sequence_player.hpp"
#include "app/gui/shell/history_panel.hpp"
#include "app/gui/shell/request_state.hpp"
#include "app/gui/shell/workspace.hpp"
#include "widgets/controls/tabs.hpp"

namespace voxelscope {

/// A workspace around a RequestState, with its warnings and its history. Its report needs a commandFor().
template <class State>
class StateWorkspace : public Workspace {
public:
  using Report = typename State::Report;

  void open(const std::vector<std::string>& names) override { m_state.open(names); }
  void run() override { m_state.run(); }
  void cancel() override { m_state.cancel(); }

  void benchmark() override {
    showTimings();
    m_state.benchmark();
  }

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool loading() const override { return m_state.loading(); }
  QUndoStack* undoStack() override { return &m_state.undoStack(); }
  bool working() const override { return jobs().busy() || m_player.working(); }
  bool busy() const override { return working() || drawing(); }
  FrameKind frameKind() const override { return m_state.frameKind(); }
  std::string command() const override { return commandFor(*m_state.report()); }

  std::vector<std::string> filesInUse() const override {
    std::vector<std::string> files = filesOf(*m_state.report());
    for (const auto& pinned : m_state.history())
      std::ranges::copy(filesOf(*pinned), std::back_inserter(files));
    std::ranges::copy(m_player.files(), std::back_inserter(files));
    return files;
  }

  const State& state() const { return m_state; }
  State& state() { return m_state; }

protected:
  template <class Backends>
  StateWorkspace(const Backends& backends, const Machine& machine, RedrawWatch& redraws)
      : Workspace(redraws),
        m_state(backends, machine, redraws),
        m_player(m_state, m_state, m_state.jobs(), [this] { return drawing(); }) {
    follow(m_state, m_state.jobs());
    connect(&m_state, &State::recalledOtherInput, this,
            [this] { setOpenedNames(namesOf(*m_state.report())); });
  }

  /// Its pictures are being made ready.
  virtual bool drawing() const = 0;
  /// What would open this report's input again.
  virtual std::vector<std::string> namesOf(const Report& report) const = 0;
  /// All that it has read, and may read again.
  virtual std::vector<std::string> filesOf(const Report& report) const = 0;
  /// For the history: the two sides, and then the workspace's own figures.
  virtual std::vector<std::string> historyCells(const Report& report) const = 0;
  /// Puts a button beside the warnings or the error, where there is a cure to offer.
  virtual void offerRemedy(const Report&) {}

  // A report from another machine came out of a file, so nothing is lost with it.
  std::vector<std::string> resultsInHand() const override {
    std::vector<std::string> marks;
    for (const auto& pinned : m_state.history()) {
      if (!m_state.isFromElsewhere(*pinned)) marks.push_back(m_state.markOf(*pinned));
    }
    return marks;
  }

  /// Among the results, with the button that pins. `figures` head the columns of historyCells() after the
  /// sides.
  void addHistory(const QStringList& figures) {
    auto* panel = new HistoryPanel(figures);
    const int tab = addHistoryTab(panel, [this] { m_state.pin(); });
    const auto markCurrent = [this, panel] {
      panel->markCurrent(std::ranges::find(m_state.history(), m_state.report()) - m_state.history().begin());
    };
    connect(&m_state, &State::stateChanged, panel, markCurrent);
    connect(&m_state, &State::historyChanged, panel, [this, panel, tab, markCurrent] {
      Table rows;
      for (const auto& pinned : m_state.history()) rows.push_back(historyRow(*pinned));
      panel->setRows(rows);
      markCurrent();
      results().setTabText(tab, rows.empty() ? "History" : QString("History (%1)").arg(rows.size()));
    });
    connect(panel, &HistoryPanel::chosen, &m_state, [this](std::size_t row) { m_state.recall(row); });
    connect(panel, &HistoryPanel::unpinned, &m_state, [this](std::size_t row) { m_state.unpin(row); });
  }

  /// Connect it to the state after the panels, so that the shell reads what they show.
  void showState() {
    const auto& report = m_state.report();
    const bool isOpen = report && !report->sides.empty();
    showOrigin(isOpen ? &report->machine : nullptr, m_state.machine());
    // Warnings stand until both sides have answered, or the banner would come and go as a slider moves.
    if (isOpen && !(m_state.answering() && report->inputRefusal.empty() &&
                    (report->waitsFor(0) || (report->waitsFor(1) && showsWarnings())))) {
      setWarnings(report->warnings());
      offerRemedy(*report);
    }
    emit stateChanged();
  }

  /// The page, with the tables of the frames that have been measured.
  std::function<Page()> pageWithFrames() const {
    return [report = m_state.report(), sequence = m_player.sequence()] {
      Page page = pageOf(*report);
      if (sequence) std::ranges::copy(sequenceTables(*sequence), std::back_inserter(page.tables));
      return page;
    };
  }

  /// The camera, the view's options and the tabs of a study.
  template <class StudyView>
  void restoreView(const StudyView& saved) {
    view().editCamera([&](OrbitCamera& camera) { camera.setPose(saved.camera); });
    view().setOptions(saved.options);
    results().showKey(saved.resultsTab);
    sidebar().showKey(saved.sidebarTab);
  }

  State m_state;
  SequencePlayer m_player;

private:
  std::vector<std::string> historyRow(const Report& report) const {
    std::vector<std::string> cells = historyCells(report);
    cells.insert(cells.begin(), Side::named(report.inputName()).shortName());
    for (const double ms : {report.totalMs(0), report.totalMs(1)})
      cells.push_back(std::isnan(ms) ? "–" : formatDuration(ms));
    cells.push_back(report.machine.summary());
    return cells;
  }
};

}  // namespace voxelscope
