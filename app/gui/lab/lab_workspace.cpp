#include "app/gui/lab/lab_workspace.hpp"

#include "app/gui/lab/lab_panels.hpp"
#include "app/gui/shell/figure_sheet.hpp"
#include "core/io/atomic_file.hpp"
#include "core/lab/export_program.hpp"
#include "core/lab/study.hpp"
#include "widgets/controls/code_editor.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QSplitter>

namespace voxelscope {

LabWorkspace::LabWorkspace(const Machine& machine, RedrawWatch& redraws)
    : Workspace(redraws), m_machine(machine), m_state(machine), m_panes(new LabPanes(m_state, redraws)) {
  auto* editor = new CodeEditor;
  sidebar().add(makeTaskPanel(m_state), "exercise", "Exercise");
  sidebar().setProperty("sizesItself", true);
  fitSidebar();
  results().add(makeFindingsPanel(m_state, *editor, *m_panes), "findings", "Findings");
  results().add(makeCountsPanel(*editor, *m_panes), "counts", "Counts");
  results().add(makeWarpPanel(*m_panes), "warp", "Warp");
  results().add(makeLabTimingPanel(m_state, machine), "timing", "Timing");
  auto* code = new QSplitter(Qt::Vertical);
  fillSplitter(*code, makeEditorCard(m_state, *editor), &results(), {6200, 3800});
  auto* body = new QSplitter;
  fillSplitter(*body, code, m_panes, {5900, 4100});
  setBody(body);
  setFocusProxy(editor);

  addAction("Run the kernel", this, &LabWorkspace::run)
      ->setShortcuts(QKeySequence::listFromString("Ctrl+Return; Ctrl+Enter"));
  connect(m_panes, &LabPanes::clicked, this, [this] { results().showKey("warp"); });
  connect(&m_state, &LabState::failed, this, &Workspace::showError);
  connect(&m_state, &LabState::replaced, this, [this] { showError({}); });
  connect(&m_state, &LabState::reported, this, [this] {
    const LabReportPtr& report = m_state.report();
    if (!report || !report->passed()) results().showKey("findings");
    if (report && !report->sides.empty() && report->passed()) results().showKey("timing");
    showOrigin(report ? &report->machine : &m_machine, m_machine);
  });
  connect(&m_state, &LabState::changed, this, [this] {
    setWarnings(m_state.warnings());
    emit stateChanged();
  });
}

LabWorkspace::~LabWorkspace() {
  m_state.disconnect();
  deletePanels();
}

void LabWorkspace::fitSidebar() {
  constexpr int kWidthInLetters = 23;
  sidebar().setFixedWidth(kWidthInLetters * (forReading({}).pixelSize() + QApplication::font().pixelSize()) /
                          2);
}

void LabWorkspace::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) fitSidebar();
  Workspace::changeEvent(event);
}

void LabWorkspace::open(const std::vector<std::string>& names) {
  const std::string failure = refusalOf([&] {
    if (names.size() != 1)
      throw Error("Open one kernel at a time. voxelscope-cli lab check grades a folder of them.");
    m_state.open(names[0]);
    emit opened(names);
    setOpenedNames({});  // The user may go on to another exercise, so a lesson must always open its own.
  });
  if (failure.empty()) return;
  if (!m_state.exercise()) m_state.open(kLabSample);
  showError(toQt(failure));
}

void LabWorkspace::run() {
  showError({});
  m_state.run();
}

void LabWorkspace::benchmark() {
  run();
  results().showKey("timing");
}

void LabWorkspace::turnPage(int step) {
  auto* list = findChild<QComboBox*>("exercise");
  const int entry = list->currentIndex() + step;
  if (entry >= 0 && entry < list->count()) emit list->activated(entry);
}

bool LabWorkspace::hasUnsavedWork() const {
  return !m_state.saveDraftNow();
}

std::string LabWorkspace::inputName() const {
  return m_state.exercise() ? m_state.exercise()->title : "";
}

std::string LabWorkspace::summary() const {
  return m_state.reportIsCurrent() ? verdictText(*m_state.report()) : "";
}

QStringList LabWorkspace::hints() const {
  return {"Ctrl+Enter runs the kernel, and Ctrl+Tab leaves the editor",
          "Click a finding to see its threads, and a pixel to see its warp"};
}

std::vector<std::string> LabWorkspace::filesInUse() const {
  return m_state.followsFile() ? std::vector{m_state.origin()} : std::vector<std::string>();
}

FileWriter LabWorkspace::studyWriter() const {
  return [report = m_state.currentReport()](const std::string& path, const Task& task) {
    saveLabStudy(report, path, task);
  };
}

std::vector<Export> LabWorkspace::dataExports() const {
  const auto writerOf = [this](std::string (*textOf)(const LabJob&)) {
    return [this, textOf]() -> FileWriter {
      return [job = m_state.currentReport().job, textOf](const std::string& path, const Task&) {
        saveText(path, textOf(job));
      };
    };
  };
  return {{"The kernel…", QKeySequence("Ctrl+E"), "kernel", {"CUDA (*.cu)"}, writerOf([](const LabJob& job) {
             return job.source;
           })},
          {"A whole program for nvcc…", {}, "program", {"CUDA (*.cu)"}, writerOf(exportedProgram)}};
}

QImage LabWorkspace::figure(double scale) const {
  constexpr int kCaption = 60;
  FigureSheet sheet(m_panes->visiblePanes(), 0, kCaption, scale);
  const LabReport report = m_state.report() ? *m_state.report() : m_state.currentReport();
  sheet.painter().drawText(
      sheet.below(), Qt::TextWordWrap,
      toQt(inputName() + ", with " + m_state.exercise()->sizes.at(m_panes->shown().size).text() + ". " +
           verdictText(report) + "\n" + originCaption(report.machine)));
  return sheet.finish();
}

std::function<Page()> LabWorkspace::page() const {
  return [report = m_state.report() ? *m_state.report() : m_state.currentReport()] { return pageOf(report); };
}

}  // namespace voxelscope
