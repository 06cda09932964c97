#include "app/gui/normals/normals_workspace.hpp"

#include "app/gui/normals/figure.hpp"
#include "app/gui/normals/inspector.hpp"
#include "app/gui/normals/normals_panes.hpp"
#include "app/gui/normals/program_dialog.hpp"
#include "app/gui/normals/registration_panes.hpp"
#include "app/gui/normals/results/comparison_panel.hpp"
#include "app/gui/normals/results/register_panel.hpp"
#include "app/gui/normals/results/scaling_panel.hpp"
#include "app/gui/normals/results/sweep_panel.hpp"
#include "app/gui/normals/sidebar/display_panel.hpp"
#include "app/gui/normals/sidebar/filter_panel.hpp"
#include "app/gui/normals/sidebar/sides_panel.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "core/base/text.hpp"
#include "core/display/clipping.hpp"
#include "core/io/point_table.hpp"
#include "core/normals/report/advice.hpp"
#include "core/normals/report/command.hpp"
#include "core/normals/report/data_tables.hpp"
#include "core/normals/report/document.hpp"
#include "core/normals/report/figures.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/save/point_formats.hpp"
#include "core/normals/save/save_points.hpp"
#include "core/normals/writer.hpp"
#include "kernels/gpu.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/tabs.hpp"

#include <QApplication>
#include <QPointer>
#include <QScrollArea>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace voxelscope {
namespace {

/// The pictures get the room, unless the tab under them needs it. In a tall window the tab gains nothing from
/// more than so many lines.
QList<int> heightsFor(const std::string& resultsTab, const QWidget& workspace) {
  const bool isTall = resultsTab == "sweep" || resultsTab == "sizes" || resultsTab == "kernel";
  constexpr int kWhole = 10000;
  const int enough = (isTall ? 26 : 18) * workspace.fontMetrics().height();
  const int results = std::min(isTall ? 4600 : 3700, kWhole * enough / std::max(workspace.height(), 1));
  return {kWhole - results, results};
}

}  // namespace

NormalsWorkspace::NormalsWorkspace(const Machine& machine, RedrawWatch& redraws)
    : StateWorkspace(normalsBackends(), machine, redraws),
      m_selection(m_state, view()),
      m_sweeper(m_state),
      m_registrar(m_state),

      m_panes(new NormalsPanes(m_state, m_selection, view())),
      m_sides(new SidesPanel(m_state)),
      m_comparison(new ComparisonPanel(m_state, view())),

      m_splitter(new QSplitter(Qt::Vertical)),
      m_scenes(new QStackedWidget) {
  buildSidebar();
  buildResults();
  auto* scene = new QWidget;
  auto* grid = new QGridLayout(scene);
  grid->setContentsMargins({});
  grid->addWidget(m_panes, 0, 0);
  auto* inspector = new Inspector(m_state, m_selection, view());
  grid->addWidget(inspector, 0, 1);
  addToCorner(inspector->makeNextButton());
  addActions(inspector->actions());  // Their keys work while it is hidden.
  m_scenes->addWidget(scene);
  fillSplitter(*m_splitter, m_scenes, &results(), heightsFor({}, *this));
  m_splitter->setHandleWidth(3);
  m_splitter->setCollapsible(1, true);

  setBody(m_splitter);

  connect(m_panes, &NormalsPanes::histogramReady, m_comparison, &ComparisonPanel::setHistogram);
  connect(m_panes, &NormalsPanes::failed, this, &NormalsWorkspace::showError);
  connect(&m_selection.jobs(), &JobQueue::failed, this, &NormalsWorkspace::showError);
  connect(&view(), &ViewState::choicesChanged, this,
          [this] { results().setHidden(view().choices().maximisedPane.has_value()); });
  connect(&m_state, &NormalsState::stateChanged, this, &NormalsWorkspace::showState);
  connect(&m_registrar, &Registrar::changed, this, &NormalsWorkspace::chooseScene);
  connect(&results(), &QTabWidget::currentChanged, this, &NormalsWorkspace::chooseScene);
  connect(&results(), &QTabWidget::currentChanged, this, &NormalsWorkspace::shareOutHeight);
  connect(&m_selection, &Selection::changed, this, &Workspace::stateChanged);
  connect(&m_state, &NormalsState::studyOpened, this, [this](const Study& opened) {
    if (!opened.sequence)
      results().showKey(opened.sweep ? "sweep" : (opened.scaling ? "sizes" : "comparison"));
    if (opened.view) restore(*opened.view);
  });
}

NormalsWorkspace::~NormalsWorkspace() {
  deletePanels();
}

void NormalsWorkspace::compareNextWith(const NormalsSide& side) {
  connect(
      &m_state, &NormalsState::opened, this,
      [this, side] { m_state.setSource(1, side, side.allowedSeconds); },
      static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void NormalsWorkspace::buildSidebar() {
  sidebar().add(makeScrolling(m_sides), "sides", "Compare");
  sidebar().add(makeScrolling(new DisplayPanel(m_state, view())), "display", "Display");
  auto* filter = new FilterPanel(m_state, view());
  sidebar().add(makeScrolling(filter), "filter", "Filter");
  connect(filter, &FilterPanel::rejected, this, &NormalsWorkspace::showError);
  connect(m_sides, &SidesPanel::rejected, this, &NormalsWorkspace::showError);
  addAction("Clipping box", QKeySequence("C"), this, [this] {
    view().choose(&DisplayChoices::clip,
                  view().choices().clip
                      ? std::nullopt
                      : std::optional(withoutTop(m_state.input(), view().camera().upAxis())));
  });
}

void NormalsWorkspace::buildResults() {
  auto* sweep = new SweepPanel(m_state, m_sweeper);
  connect(sweep, &SweepPanel::rejected, this, &NormalsWorkspace::showError);

  results().add(m_comparison, "comparison", "A against B");
  results().add(sweep, "sweep", "Sweep");
  results().add(makeScalingPanel(m_state, m_sweeper), "sizes", "Input size");
  results().add(makeRegisterPanel(m_state, m_registrar), "register", "Register");
  addHistory({"voxels", "mean", "P95", "max"});
  addSequence(m_player);
  addKernelTab(kNormalsWorkspace);
}

const RegistrationReport* NormalsWorkspace::shownRegistration() const {
  return results().currentKey() == "register" ? m_registrar.report().get() : nullptr;
}

void NormalsWorkspace::chooseScene() {
  m_registrar.setWatched(results().currentKey() == "register");
  const bool shown = shownRegistration() != nullptr;
  if (shown && m_pair == nullptr) m_scenes->addWidget(m_pair = new RegistrationPanes(view()));
  if (m_pair != nullptr) m_pair->setReport(m_registrar.report(), m_registrar.isCurrent());
  m_scenes->setCurrentIndex(shown ? 1 : 0);
}

std::string NormalsWorkspace::inputName() const {
  return m_state.report()->sides.empty() ? "" : m_state.input().cloud->name();
}

std::string NormalsWorkspace::summary() const {
  const NormalsRun* a = m_state.report()->run(0);
  return a != nullptr ? resultSummary(*a->result) : "";
}

std::vector<std::string> NormalsWorkspace::namesOf(const NormalsReport& report) const {
  return report.input.cloud->sourceNames();
}

std::vector<std::string> NormalsWorkspace::filesOf(const NormalsReport& report) const {
  std::vector<std::string> files = report.input.cloud->sources.empty()
                                       ? namesOf(report)
                                       : filesBehind(namesOf(report), report.input.cloud->sources[0].import);
  files.push_back(m_registrar.target());
  for (const NormalsOutcome& outcome : report.sides) {
    if (outcome.side.isFile()) files.push_back(outcome.side.name);
  }
  if (const auto& sweep = m_sweeper.sweep(); sweep && !sweep->measureFile.empty())
    files.push_back(sweep->measureFile);
  return files;
}

std::vector<std::string> NormalsWorkspace::historyCells(const NormalsReport& report) const {
  const Statistics angles = report.comparison ? report.comparison->all : summarise({});
  const auto degrees = [](double value) { return std::isnan(value) ? "–" : formatDegrees(value); };
  return {sideText(report, 0),
          report.has(1) ? report.label(1) + (report.follower() ? ", same centroids" : "") : "",
          report.run(0) != nullptr ? formatCount(report.run(0)->result->voxels.size()) : "–",
          degrees(angles.mean),
          degrees(angles.p95),
          degrees(angles.max)};
}

std::string NormalsWorkspace::settingsInHand() const {
  const NormalsReport& report = *m_state.report();
  return sideText(report, 0) + "; " + sideText(report, 1) + "; " + report.input.filter.text();
}

// Times are never the same twice, so they tell one run from another.
std::vector<std::string> NormalsWorkspace::resultsInHand() const {
  std::vector<std::string> marks = StateWorkspace::resultsInHand();
  const auto mark = [&](double ms) { marks.push_back(formatNumber(ms, 15)); };
  if (const auto& sweep = m_sweeper.sweep()) {
    for (const SweepTile& tile : sweep->tiles) {
      if (tile.hasResult()) mark(tile.totalMs.mean);
    }
  }
  if (const auto& scaling = m_sweeper.scaling()) {
    for (const ScalingSeries& series : scaling->series) std::ranges::for_each(series.totalMs, mark);
  }
  return marks;
}

FileWriter NormalsWorkspace::studyWriter() const {
  return [saved = study()](const std::string& path, const Task& task) { saveStudy(saved, path, task); };
}

std::vector<Export> NormalsWorkspace::dataExports() const {
  const auto capture = [this]() -> FileWriter {
    return [report = m_state.report()](const std::string& path, const Task& task) {
      if (report->run(0) == nullptr) throw Error("Side A has no result to save yet.");
      saveNormals(*report->run(0)->result, path, task);
    };
  };
  const auto formats = [this]() -> QStringList {
    const NormalsReport& report = *m_state.report();
    const bool float64 = savesAsFloat64(
        *report.input.cloud, settingsToRun(report.sides[0].side.settings, report.input.survey.spacing).voxel);
    QStringList filters;
    for (const NormalsFormat& format : normalsFormats(float64))
      filters << fileFilter(QString::fromStdString(format.label), {format.extension});
    return filters;
  };
  return {{"Side A's normals…",
           QKeySequence("Ctrl+E"),
           "normals",
           {},
           capture,
           [this] { return m_state.report()->run(0) != nullptr; },
           formats},
          pointsExport()};
}

Export NormalsWorkspace::pointsExport() const {
  QStringList filters;
  for (const PointFormat& format : pointFormats()) filters << fileFilter(format.name, {format.extension});
  const auto capture = [this]() -> FileWriter {
    return [report = m_state.report(), self = QPointer(const_cast<NormalsWorkspace*>(this))](
               const std::string& path, const Task& task) {
      if (report->run(0) == nullptr) throw Error("Side A has no result to save yet.");
      const std::vector<std::string> losses =
          savePoints(report->input, readTableOf(report->input, task), *report->run(0)->result, path, task);
      if (losses.empty()) return;
      QMetaObject::invokeMethod(qApp, [self, losses] {
        if (self) self->showError(QString::fromStdString("Saved, with a loss. " + joined(losses, " ")));
      });
    };
  };
  return {"Every point, with its normal…", QKeySequence("Ctrl+Shift+E"), "points", filters, capture, [this] {
            return m_state.report()->run(0) != nullptr;
          }};
}

std::function<Page()> NormalsWorkspace::page() const {
  return [saved = study()] { return pageOf(saved); };
}

std::vector<TitledTable> NormalsWorkspace::tables() const {
  return studyTables(study());
}

bool NormalsWorkspace::drawing() const {
  return m_panes->busy() || m_registrar.due() || (m_pair != nullptr && m_pair->busy());
}

bool NormalsWorkspace::busy() const {
  return StateWorkspace::busy() || m_sides->busy() || m_selection.jobs().busy() || m_sweeper.sweeping();
}

Study NormalsWorkspace::study() const {
  const QList<int> heights = m_splitter->sizes();
  StudyView saved{view().camera().pose(), view().options(),      view().choices(), std::nullopt, 0.6,
                  results().currentKey(), sidebar().currentKey()};
  if (const Inspection* selected = m_selection.inspection()) saved.selection = selected->a.position;
  saved.measuringFrom = m_selection.measuringFrom();
  if (!results().isHidden()) saved.paneShare = heights[0] / std::max(1.0, 1.0 * heights[0] + heights[1]);
  return {m_state.report(),    m_state.history(),   m_sweeper.sweep(),
          m_sweeper.scaling(), m_player.sequence(), saved};
}

void NormalsWorkspace::restore(const StudyView& saved) {
  const int height = m_splitter->height() - m_splitter->handleWidth();
  const int panes = qRound(qBound(0.1, saved.paneShare, 1.0) * height);
  placeDivider(*m_splitter, {panes, height - panes});
  view().setChoices(saved.choices);
  restoreView(saved);
  if (saved.selection) m_selection.selectNear(*saved.selection);
  if (saved.measuringFrom) m_selection.measureFrom(saved.measuringFrom);
}

std::string NormalsWorkspace::command() const {
  if (const RegistrationReport* registered = shownRegistration()) return commandFor(*registered);
  const auto& sweep = m_sweeper.sweep();
  return sweep && results().currentKey() == "sweep" ? commandFor(*sweep) : commandFor(*m_state.report());
}

Figures NormalsWorkspace::figures() const {
  return figuresOf(*m_state.report(), m_selection.inspection());
}

QImage NormalsWorkspace::figure(double scale) const {
  if (shownRegistration() != nullptr) return m_pair->figure(scale);
  const ReportPtr earlier = m_panes->outOfDate();
  return drawFigure(m_panes->visiblePanes(), earlier ? *earlier : *m_state.report(),
                    m_comparison->histogram(), view(), scale, earlier != nullptr);
}

void NormalsWorkspace::offerRemedy(const NormalsReport& report) {
  for (std::size_t i = 0; i < m_state.request().sides.size(); ++i) {
    if (const NormalsSide& side = m_state.request().sides.at(i); side.isProgram() && !side.allowedSeconds)
      return setRemedy("See the command…", [this, i] { askForProgram(window(), m_state, i); });
  }
  const auto advice =
      report.run(0) != nullptr ? adviceOn(report.input, *report.run(0)->result) : std::nullopt;
  if (!advice) return setRemedy({}, {});
  setRemedy("Use these sizes", [this, settings = advice->settings] { m_state.setSettings(0, settings); });
}

void NormalsWorkspace::shareOutHeight() {
  setUsualSizes(*m_splitter, heightsFor(results().currentKey(), *this));
}

void NormalsWorkspace::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  shareOutHeight();
}

}  // namespace voxelscope
