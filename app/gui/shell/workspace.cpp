#include "app/gui/shell/workspace.hpp"

#include "app/gui/learn/kernel_panel.hpp"
#include "app/gui/sequence/sequence_panel.hpp"
#include "app/gui/shell/figure_sheet.hpp"
#include "app/gui/shell/request_state.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/lessons/run_figures.hpp"
#include "core/samples/samples.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/tabs.hpp"
#include "widgets/theme/theme.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QTabBar>
#include <QToolButton>

namespace voxelscope {

Workspace::Workspace(RedrawWatch& redraws)
    : m_view(redraws),
      m_error(new Banner("error")),
      m_warnings(new Banner("warning")),
      m_sidebar(new Tabs("sidebar")),
      m_results(new Tabs("results")),
      m_origin(new ElidedLabel(Qt::ElideRight, "notice")),
      m_main(new QWidget) {
  m_sidebar->setProperty("role", "side");
  m_sidebar->setAttribute(Qt::WA_StyledBackground);
  m_sidebar->setFixedWidth(236);
  m_warnings->setObjectName("warnings");
  connect(this, &Workspace::opened, this,
          [this](const std::vector<std::string>& names) { m_opened = names; });
  connect(this, &Workspace::opened, this, &Workspace::keepWhatOpens);

  m_origin->setObjectName("measuredOn");
  m_origin->setFixedWidth(330);
  m_origin->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  auto* corner = new QWidget;
  (new QHBoxLayout(corner))->setContentsMargins(0, 0, 2, 3);
  m_results->setCornerWidget(corner);
  addToCorner(m_origin);
  m_origin->hide();

  auto* column = new QVBoxLayout(m_main);
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(6);
  column->addWidget(m_error);
  column->addWidget(m_warnings);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(m_sidebar);
  row->addWidget(m_main, 1);
}

// Enter finishes with a field, so that the next key is a shortcut and not one more digit.
void Workspace::keyPressEvent(QKeyEvent* event) {
  QWidget* field = focusWidget();
  const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (isEnter && field != nullptr && (field->inherits("QLineEdit") || field->inherits("QAbstractSpinBox")))
    return field->parentWidget()->setFocus();
  QWidget::keyPressEvent(event);
}

void Workspace::setBody(QWidget* body) {
  qobject_cast<QVBoxLayout*>(m_main->layout())->insertWidget(2, body, 1);
}

void Workspace::follow(const StateSignals& state, const JobQueue& jobs) {
  connect(&jobs, &JobQueue::failed, this, &Workspace::showError);
  connect(&state, &StateSignals::rejected, this, &Workspace::showError);
  connect(&state, &StateSignals::requestChanged, this, [this] { showError({}); });
  connect(&state, &StateSignals::tryingAgain, this, [this] { showError({}); });
  connect(&state, &StateSignals::opened, this, &Workspace::opened);
  connect(&state, &StateSignals::inputChanged, this, [this](bool isNextFrame) {
    showError({});
    if (!isNextFrame) setWarnings({});
  });
}

void Workspace::showTimings() {
  auto* views = m_results->findChild<QTabBar*>("timingView");
  for (int tab = 0; tab < m_results->count(); ++tab) {
    if (m_results->widget(tab)->isAncestorOf(views)) m_results->setCurrentIndex(tab);
  }
  views->setCurrentIndex(0);
}

int Workspace::addHistoryTab(QWidget* panel, const std::function<void()>& pin) {
  QToolButton* button = makeToolButton("pin", "pin", "Keep this run in the history", QKeySequence("Ctrl+P"));
  button->defaultAction()->setText("Pin");
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  addToCorner(button);
  connect(button, &QToolButton::triggered, this, pin);
  return m_results->add(panel, "history", "History");
}

void Workspace::addSequence(SequencePlayer& player) {
  m_main->layout()->addWidget(makeTimeline(player,
                                           frameKind() == FrameKind::Clouds ? "Poses and map…" : "Source…",
                                           [this] { emit layoutWanted(); }));
  const int tab = m_results->add(makeSequencePlot(player), "frames", "Frames");
  // The wheel and the keys would still reach a tab that is only hidden.
  const auto offer = [this, tab](bool offered) {
    m_results->setTabEnabled(tab, offered);
    m_results->setTabVisible(tab, offered);
  };
  offer(false);
  connect(&player, &SequencePlayer::changed, this, [this, tab, offer, &player] {
    const bool open = player.sequence().has_value();
    if (open == m_results->isTabVisible(tab)) return;
    const bool moves = open || m_results->currentIndex() == tab;
    offer(open);
    if (moves) m_results->setCurrentIndex(open ? tab : 0);
  });
  connect(&player, &SequencePlayer::changed, this, &Workspace::stateChanged);
  connect(&player, &SequencePlayer::failed, this, &Workspace::showError);
}

void Workspace::addKernelTab(std::string_view workspace) {
  auto* panel = new KernelPanel(workspace);
  m_results->add(panel, "kernel", "Kernel");
  connect(this, &Workspace::stateChanged, panel, [this, panel] {
    QStringList backends;
    for (const TimingRow& row : timingRows()) {
      if (!row.side.isEmpty()) backends << row.backend;
    }
    panel->setSides(backends);
  });
}

const std::vector<TimingRow>& Workspace::timingRows() const {
  static const std::vector<TimingRow> kNone;
  const auto* card = m_results->findChild<TimingCard*>();
  return card != nullptr ? card->rows() : kNone;
}

Figures Workspace::allFigures() const {
  if (inputName().empty()) return {};
  Figures all = figures();
  for (const TimingRow& row : timingRows()) {
    const std::string side = row.side.toLower().toStdString();
    if (side.empty()) continue;
    all.values[side + ".backend"] = row.backend.toStdString();
    if (!row.timings) continue;
    all.values[side + ".processor"] = row.processor.toStdString();
    addTimingFigures(all, side, *row.timings, row.firstCallMs);
  }
  if (const std::string verdict = verdictText(timingRows()); !verdict.empty())
    all.values["verdict"] = toQt(verdict).simplified().toStdString();
  return all;
}

bool Workspace::isThrowaway() const {
  return std::ranges::all_of(m_opened, [](const std::string& name) {
    return isSampleName(name) || name.starts_with(resourceFolder().string());
  });
}

bool Workspace::hasUnsavedWork() const {
  if (inputName().empty()) return false;
  return (settingsInHand() != m_keptSettings && !isThrowaway()) ||
         !std::ranges::all_of(resultsInHand(),
                              [this](const std::string& mark) { return m_keptResults.contains(mark); });
}

std::function<void()> Workspace::keeperOfWork(bool withResults) {
  return [this, settings = settingsInHand(),
          results = withResults ? resultsInHand() : std::vector<std::string>()] {
    m_keptSettings = settings;
    m_keptResults.insert(results.begin(), results.end());
  };
}

// The signal comes just before the workspace takes what was opened. Runs that were pinned before it stay.
void Workspace::keepWhatOpens() {
  const auto keep = [this, before = resultsInHand()] {
    if (inputName().empty()) return;
    m_keptSettings = settingsInHand();
    for (const std::string& mark : resultsInHand()) {
      if (std::ranges::count(before, mark) == 0) m_keptResults.insert(mark);
    }
  };
  QMetaObject::invokeMethod(this, keep, Qt::QueuedConnection);
}

void Workspace::showSidebar(bool shown) {
  m_sidebar->setVisible(shown);
}

void Workspace::addToCorner(QWidget* widget) {
  m_results->cornerWidget()->layout()->addWidget(widget);
}

void Workspace::deletePanels() {
  delete m_main;
  delete m_sidebar;
}

void Workspace::fit() {
  m_view.editCamera([](OrbitCamera& camera) { camera.fit(); });
}

void Workspace::showError(const QString& message) {
  m_error->setText({});  // The same mistake made twice is shown twice.
  m_error->setText(message);
}

QString Workspace::error() const {
  return m_error->text();
}

void Workspace::setWarnings(const std::vector<std::string>& warnings) {
  QStringList lines;
  for (const std::string& warning : warnings) lines << toQt(warning);
  m_warnings->setLines(lines);
}

void Workspace::setRemedy(const QString& text, std::function<void()> action) {
  m_warnings->setRemedy(text, std::move(action));
}

void Workspace::setErrorRemedy(const QString& text, std::function<void()> action) {
  m_error->setRemedy(text, std::move(action));
}

bool Workspace::showsWarnings() const {
  return !m_warnings->isHidden();
}

void Workspace::showOrigin(const Machine* measuredOn, const Machine& here) {
  const bool elsewhere = measuredOn != nullptr && measuredOn->summary() != here.summary();
  m_measuredOn = measuredOn != nullptr ? std::optional(*measuredOn) : std::nullopt;
  m_origin->setFullText(elsewhere ? toQt(originText(*measuredOn)) : QString());
  m_origin->setVisible(elsewhere);
}

}  // namespace voxelscope
