#include "app/gui/learn/learn_panel.hpp"

#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/markdown_view.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QEvent>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>

namespace voxelscope {
namespace {

QVBoxLayout* columnIn(QWidget* page) {
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->setSpacing(5);
  return column;
}

/// The step that was last on show, or the number of steps once the lesson has been finished.
QString progressKey(const Lesson& lesson) {
  return "progress/lessons/" + QFileInfo(toQt(lesson.path)).fileName();
}

std::size_t stepReached(const Lesson& lesson) {
  return QSettings().value(progressKey(lesson)).toULongLong();
}

QString progressMark(const Lesson& lesson) {
  const std::size_t step = stepReached(lesson);
  if (step >= lesson.steps.size()) return "  ✓";
  return step > 0 ? QString("  (%1 of %2)").arg(step + 1).arg(lesson.steps.size()) : "";
}

QString originOf(const Machine* machine) {
  if (machine == nullptr) return {};
  if (machine->recorded)
    return toQt("Recorded on " + (machine->gpu.usable() ? machine->gpu.name : machine->cpu) +
                ", and not measured here.");
  return "Figures in bold are from the run on show.";
}

}  // namespace

LearnPanel::LearnPanel(StepPlayer::ShowWorkspace showWorkspace, const Machine& machine, RedrawWatch& redraws)
    : m_redraws(redraws),
      m_player(std::move(showWorkspace), machine.gpu.usable()),
      m_pages(new QStackedWidget),
      m_list(new QListWidget),
      m_summary(makeParagraph("lessonSummary", 4)),
      m_problem(new Banner("error")),
      m_progress(new ElidedLabel(Qt::ElideMiddle, "muted")),
      m_title(makeParagraph("stepTitle", 1, "title")),
      m_origin(makeParagraph("stepOrigin", 1, "notice")),
      m_text(new MarkdownView("stepText")),
      m_doubts(makeParagraph("brokenClaims", 1, "notice")),
      m_controls(makeCheck("Controls", "showControls", "Show the workspace's sidebar beside the lesson")),
      m_back(makeButton("Back", "previousStep", "The step before (Alt+Left)")),
      m_next(makeButton("Next", "nextStep", "The step after (Alt+Right)")) {
  setObjectName("learnPanel");
  setProperty("role", "side");
  setMinimumWidth(280);
  m_problem->setObjectName("lessonProblem");
  m_pages->addWidget(makeListPage());
  m_pages->addWidget(makeStepPage());
  QVBoxLayout* column = columnIn(this);
  column->setContentsMargins(12, 8, 10, 8);
  column->addWidget(m_pages, 1);
  column->addWidget(m_problem);
  connect(&m_player, &StepPlayer::changed, this, &LearnPanel::showStep);
}

std::vector<std::filesystem::path> LearnPanel::folders() {
  return {resourceFolder() / "lessons", userDataFolder() / "lessons"};
}

QWidget* LearnPanel::makeListPage() {
  m_list->setObjectName("lessons");
  m_list->setAccessibleName("Lessons");
  m_list->setToolTip("Double-click a lesson, or press Enter, to start it");
  m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QPushButton* start = makeButton("Start", "startLesson", "Each step replaces what its workspace has open");
  QLabel* own = makeParagraph("ownLessons", 1, "muted");
  own->setText("Add your own as Markdown files in " + toQt(folders().back().string()));
  own->setFont(smallFont());
  const auto begin = [this] {
    if (m_list->currentRow() < 0) return;
    const Lesson& lesson = lessons().at(m_list->currentRow());
    play(m_list->currentRow(), stepReached(lesson) < lesson.steps.size() ? stepReached(lesson) : 0);
  };
  connect(start, &QPushButton::clicked, this, begin);
  connect(m_list, &QListWidget::activated, this, begin);
  connect(m_list, &QListWidget::currentRowChanged, this, [this, start](int row) {
    start->setEnabled(row >= 0);
    m_summary->setText(row >= 0 ? toQt(lessons().at(row).summary + " " +
                                       formatCount(lessons().at(row).steps.size(), "step") + ".")
                                : "");
  });
  auto* page = new QWidget;
  QVBoxLayout* column = columnIn(page);
  for (QWidget* part :
       std::initializer_list<QWidget*>{makeLabel("Lessons", "title"), m_list, m_summary, start, own})
    column->addWidget(part);
  return page;
}

QWidget* LearnPanel::makeStepPage() {
  m_text->setAccessibleName("The step's text");

  m_title->setFont(forReading(font()));
  m_origin->setFont(smallFont());
  m_back->setShortcut(QKeySequence("Alt+Left"));
  QToolButton* all = makeToolButton("previous", "allLessons", "All lessons");
  connect(all, &QToolButton::triggered, this, &LearnPanel::showList);
  connect(m_back, &QPushButton::clicked, this, [this] { play(m_lesson, m_step - 1); });
  connect(m_next, &QPushButton::clicked, this, [this] {
    if (m_step + 1 < lessons()[m_lesson].steps.size()) return play(m_lesson, m_step + 1);
    QSettings().setValue(progressKey(lessons()[m_lesson]), qulonglong{m_step + 1});
    m_lesson = std::min(m_lesson + 1, lessons().size() - 1);
    showList();
  });
  auto* head = new QHBoxLayout;
  head->addWidget(all);
  head->addWidget(m_progress, 1);
  auto* foot = new QHBoxLayout;
  foot->addWidget(m_controls, 1);
  foot->addWidget(m_back);
  foot->addWidget(m_next);
  auto* page = new QWidget;
  QVBoxLayout* column = columnIn(page);
  column->addLayout(head);
  for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_origin, m_text, m_doubts})
    column->addWidget(part);
  column->addLayout(foot);
  return page;
}

void LearnPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) m_title->setFont(forReading(font()));
  QFrame::changeEvent(event);
}

void LearnPanel::showEvent(QShowEvent*) {
  m_pages->currentIndex() == 0 ? showList() : showStep();
}

// The files are read afresh, so that whoever is writing one sees each change.
void LearnPanel::showList() {
  m_player.stop();
  m_list->clear();
  m_shelf = readLessons(folders());
  for (const Lesson& lesson : lessons())
    m_list->addItem(QString("%1.  %2").arg(m_list->count() + 1).arg(toQt(lesson.title)) +
                    progressMark(lesson));
  m_list->setCurrentRow(std::min(static_cast<int>(m_lesson), m_list->count() - 1));
  if (lessons().empty())
    m_shelf.refusals.push_back("No lesson was found in " + folders().front().string() + ".");
  m_problem->setText(toQt(joined(m_shelf.refusals, "\n")));
  m_pages->setCurrentIndex(0);
}

void LearnPanel::play(std::size_t lesson, std::size_t step) {
  m_lesson = lesson;
  m_step = step;
  const Lesson& playing = lessons().at(lesson);
  m_progress->setFullText(
      QString("%1: %2 of %3")
          .arg(toQt(playing.title), QString::number(step + 1), QString::number(playing.steps.size())));
  m_title->setText(toQt(playing.steps.at(step).title));
  m_back->setEnabled(step > 0);
  m_next->setText(step + 1 < playing.steps.size() ? "Next" : "Finish");
  m_next->setShortcut(QKeySequence("Alt+Right"));  // A new text clears it.
  m_pages->setCurrentIndex(1);
  m_text->turnPage(QFileInfo(toQt(playing.path)).path());
  if (stepReached(playing) < playing.steps.size())
    QSettings().setValue(progressKey(playing), qulonglong{step});
  m_player.play(playing.path, playing.steps[step]);
}

void LearnPanel::showStep() {
  if (m_pages->currentIndex() == 0 || !isVisible()) return;
  const Workspace* workspace = m_player.workspace();
  const bool ready = workspace != nullptr && !busy() && !workspace->loading() && m_player.failure().isEmpty();
  const bool coming = busy() || (workspace != nullptr && workspace->jobs().busy());
  const Figures figures = ready ? workspace->allFigures() : Figures();
  checkClaims(figures, ready && !coming);
  FilledText filled =
      fillIn(lessons()[m_lesson].steps[m_step].text, figures, coming ? "…" : "*(not in this run)*");
  m_missing = std::move(filled.missing);
  m_origin->setText(ready ? originOf(workspace->measuredOn()) : (coming ? "Setting up…" : ""));
  m_problem->setText(m_player.failure());
  const RedrawWatch::Busy drawing(m_redraws);
  m_text->showMarkdown(filled.markdown);
}

void LearnPanel::checkClaims(const Figures& figures, bool settled) {
  m_brokenClaims.clear();
  std::vector<std::string> texts;
  for (const Claim& claim : lessons()[m_lesson].steps[m_step].claims) {
    if (!settled || claim.holds(figures).value_or(false)) continue;
    m_brokenClaims.push_back(claim);
    texts.push_back(claim.text);
  }
  m_doubts->setText(
      toQt("The run on show differs from the text, which expects " + listed(texts, "and") + "."));
  m_doubts->setHidden(texts.empty());
}

void LearnPanel::goOn() {
  if (m_pages->currentIndex() == 0) return findChild<QPushButton*>("startLesson")->click();
  if (!m_text->unfoldNext()) m_next->click();
}

void LearnPanel::goBack() {
  if (m_pages->currentIndex() != 0) m_back->click();
}

}  // namespace voxelscope
