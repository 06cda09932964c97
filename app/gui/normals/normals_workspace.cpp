#include "app/gui/normals/normals_workspace.hpp"

#include "app/gui/normals/figure.hpp"
#include "app/gui/normals/inspector.hpp"
#include "app/gui/normals/normals_panes.hpp"
#include "app/gui/normals/results/comparison_panel.hpp"
#include "app/gui/normals/results/history_panel.hpp"
#include "app/gui/normals/results/scaling_panel.hpp"
#include "app/gui/normals/results/sequence_panel.hpp"
#include "app/gui/normals/results/sweep_panel.hpp"
#include "app/gui/normals/sidebar/display_panel.hpp"
#include "app/gui/normals/sidebar/sides_panel.hpp"
#include "core/base/text.hpp"
#include "core/display/clipping.hpp"
#include "core/report/command.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

namespace voxelscope {
namespace {

/// A study remembers a tab by its key.
int addTab(QTabWidget& tabs, QWidget* page, const QString& key, const QString& title) {
  page->setProperty("key", key);
  return tabs.addTab(page, title);
}

std::string currentKey(const QTabWidget& tabs) {
  return tabs.currentWidget()->property("key").toString().toStdString();
}

void showTab(QTabWidget& tabs, const std::string& key) {
  for (int i = 0; i < tabs.count(); ++i) {
    if (tabs.isTabVisible(i) && tabs.widget(i)->property("key") == toQt(key)) tabs.setCurrentIndex(i);
  }
}

}  // namespace

NormalsWorkspace::NormalsWorkspace(NormalsSession& session, ViewState& view)
    : m_session(session),
      m_view(view),
      m_selection(session, view),
      m_sweeper(session),
      m_player(session),
      m_error(new Banner("error")),
      m_warnings(new Banner("warning")),
      m_panes(new NormalsPanes(session, m_selection, view)),
      m_sides(new SidesPanel(session)),
      m_comparison(new ComparisonPanel(session, view)),
      m_sidebar(new QTabWidget),
      m_results(new QTabWidget),
      m_splitter(new QSplitter(Qt::Vertical)) {
  buildSidebar();
  buildResults();
  auto* scene = new QWidget;
  auto* grid = new QGridLayout(scene);
  grid->setContentsMargins({});
  grid->addWidget(m_panes, 0, 0);
  grid->addWidget(new Inspector(session, m_selection, view), 0, 1);
  grid->addWidget(makeTimeline(session, m_player), 1, 0, 1, 2);
  grid->setRowStretch(0, 1);
  m_splitter->addWidget(scene);
  m_splitter->addWidget(m_results);
  m_splitter->setHandleWidth(3);
  m_splitter->setCollapsible(0, false);
  m_splitter->setStretchFactor(0, 1);
  m_splitter->setSizes({370, 286});

  auto* column = new QVBoxLayout;
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(6);
  column->addWidget(m_error);
  column->addWidget(m_warnings);
  column->addWidget(m_splitter, 1);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(m_sidebar);
  row->addLayout(column, 1);

  connect(m_panes, &NormalsPanes::histogramReady, m_comparison, &ComparisonPanel::setHistogram);
  connect(m_panes, &NormalsPanes::failed, this, &NormalsWorkspace::showError);
  for (const JobQueue* jobs : {&std::as_const(session).jobs(), &m_selection.jobs()})
    connect(jobs, &JobQueue::failed, this, &NormalsWorkspace::showError);
  connect(&view, &ViewState::choicesChanged, this,
          [this] { m_results->setHidden(m_view.choices().maximisedPane.has_value()); });
  connect(&session, &NormalsSession::requestChanged, this, [this] { showError({}); });
  connect(&session, &NormalsSession::inputChanged, this, [this](bool isNextFrame) {
    showError({});
    if (!isNextFrame) m_warnings->setText({});
  });
  connect(&session, &NormalsSession::stateChanged, this, &NormalsWorkspace::showWarnings);
  connect(&session, &NormalsSession::studyOpened, this, [this](const Study& opened) {
    showTab(*m_results, opened.sweep ? "sweep" : (opened.scaling ? "sizes" : "comparison"));
    if (opened.view) restore(*opened.view);
  });
}

// The children use these members, which would otherwise be destroyed first.
NormalsWorkspace::~NormalsWorkspace() {
  delete m_splitter;
}

void NormalsWorkspace::buildSidebar() {
  m_sidebar->setObjectName("sidebar");
  m_sidebar->setProperty("role", "side");
  m_sidebar->setAttribute(Qt::WA_StyledBackground);
  m_sidebar->setFixedWidth(236);
  addTab(*m_sidebar, makeScrolling(m_sides), "sides", "Compare");
  addTab(*m_sidebar, makeScrolling(new DisplayPanel(m_session, m_view)), "display", "Display");
  connect(m_sides, &SidesPanel::rejected, this, &NormalsWorkspace::showError);
  addAction("Clipping box", QKeySequence("C"), this, [this] {
    m_view.choose(&DisplayChoices::clip,
                  m_view.choices().clip
                      ? std::nullopt
                      : std::optional(withoutTop(m_session.input(), m_view.camera().upAxis())));
  });
}

void NormalsWorkspace::buildResults() {
  auto* sweep = new SweepPanel(m_session, m_sweeper);
  connect(sweep, &SweepPanel::rejected, this, &NormalsWorkspace::showError);
  m_results->setObjectName("results");
  addTab(*m_results, m_comparison, "comparison", "A against B");
  addTab(*m_results, sweep, "sweep", "Sweep");
  addTab(*m_results, makeScalingPanel(m_session, m_sweeper), "sizes", "Input size");
  const int history = addTab(*m_results, makeHistoryPanel(m_session), "history", "History");
  const int frames = addTab(*m_results, makeSequencePlot(m_session, m_player), "frames", "Frames");
  m_results->setTabVisible(frames, false);
  connect(&m_player, &SequencePlayer::changed, this, [this, frames] {
    const bool open = m_player.sequence().has_value();
    if (open == m_results->isTabVisible(frames)) return;
    m_results->setTabVisible(frames, open);
    m_results->setCurrentIndex(open ? frames : 0);
  });
  connect(&m_session, &NormalsSession::historyChanged, this, [this, history] {
    const std::size_t count = m_session.history().size();
    m_results->setTabText(history, count > 0 ? QString("History (%1)").arg(count) : "History");
  });

  auto* origin = new ElidedLabel(Qt::ElideRight, "notice");
  origin->setObjectName("measuredOn");
  origin->setFixedWidth(480);
  origin->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QToolButton* pin = makeToolButton("pin", "pin", "Keep this run in the history", QKeySequence("Ctrl+P"));
  pin->defaultAction()->setText("Pin");
  pin->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  auto* corner = new QWidget;
  auto* row = new QHBoxLayout(corner);
  row->setContentsMargins(0, 0, 2, 3);
  row->addWidget(origin);
  row->addWidget(pin);
  m_results->setCornerWidget(corner);
  connect(pin, &QToolButton::triggered, &m_session, &NormalsSession::pin);
  connect(&m_session, &NormalsSession::stateChanged, this, [this, origin] {
    const NormalsReport& report = *m_session.report();
    const bool elsewhere = !report.sides.empty() && report.machine.summary() != m_session.machine().summary();
    origin->setFullText(elsewhere ? toQt("Measured on " + report.machine.summary()) : QString());
    origin->setVisible(elsewhere);
  });
}

void NormalsWorkspace::showError(const QString& message) {
  m_error->setText({});  // The same mistake made twice is shown twice.
  m_error->setText(message);
}

QString NormalsWorkspace::error() const {
  return m_error->text();
}

bool NormalsWorkspace::busy() const {
  return m_panes->busy() || m_sides->busy() || m_selection.jobs().busy() || m_sweeper.sweeping() ||
         m_player.playing();
}

Study NormalsWorkspace::study() const {
  const QList<int> heights = m_splitter->sizes();
  StudyView saved{m_view.camera().pose(), m_view.options(),      m_view.choices(), std::nullopt, 0.6,
                  currentKey(*m_results), currentKey(*m_sidebar)};
  if (const Inspection* selected = m_selection.inspection()) saved.selection = selected->a.position;
  if (!m_results->isHidden()) saved.paneShare = heights[0] / std::max(1.0, 1.0 * heights[0] + heights[1]);
  return {m_session.report(),  m_session.history(), m_sweeper.sweep(),
          m_sweeper.scaling(), m_player.sequence(), saved};
}

void NormalsWorkspace::restore(const StudyView& saved) {
  const int height = m_splitter->height() - m_splitter->handleWidth();
  const int panes = qRound(qBound(0.1, saved.paneShare, 1.0) * height);
  m_splitter->setSizes({panes, height - panes});
  m_view.editCamera([&](OrbitCamera& camera) { camera.setPose(saved.camera); });
  m_view.setOptions(saved.options);
  m_view.setChoices(saved.choices);
  showTab(*m_results, saved.resultsTab);
  showTab(*m_sidebar, saved.sidebarTab);
  if (saved.selection) m_selection.selectNear(*saved.selection);
}

std::string NormalsWorkspace::command() const {
  const auto& sweep = m_sweeper.sweep();
  return sweep && currentKey(*m_results) == "sweep" ? commandFor(*sweep) : commandFor(*m_session.report());
}

QImage NormalsWorkspace::figure(double scale) const {
  return drawFigure(m_panes->visiblePanes(), *m_session.report(), m_comparison->histogram(), m_view, scale);
}

void NormalsWorkspace::showWarnings() {
  constexpr std::size_t kMostShown = 4;
  const NormalsReport& report = *m_session.report();
  // Warnings stand until both sides have answered, or the banner would come and go as a slider moves.
  const auto waits = [&](std::size_t side) {
    return report.run(side) == nullptr && report.sides[side].refusal.empty();
  };
  if (report.sides.empty() || (m_session.answering() && (waits(0) || (waits(1) && !m_warnings->isHidden()))))
    return;
  std::vector<std::string> warnings = report.warnings();
  if (warnings.size() > kMostShown) {
    const std::size_t hidden = warnings.size() - kMostShown + 1;
    m_warnings->setToolTip(plainTooltip(toQt(joined(warnings, "\n"))));
    warnings.erase(warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(hidden));
    warnings.push_back("Point here for " + formatCount(hidden, "more warning") + ".");
  } else {
    m_warnings->setToolTip({});
  }
  m_warnings->setText(toQt(joined(warnings, "\n")));
}

}  // namespace voxelscope
