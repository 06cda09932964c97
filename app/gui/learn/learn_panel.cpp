#include "app/gui/learn/learn_panel.hpp"

#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QStackedWidget>
#include <QStandardPaths>
#include <QTextBlock>
#include <QTextEdit>
#include <QTextTable>
#include <QToolButton>

namespace voxelscope {
namespace {

QVBoxLayout* columnIn(QWidget* page) {
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->setSpacing(5);
  return column;
}

/// Qt's Markdown sets paragraphs close, and gives tables heavy borders.
void spaceOut(QTextDocument& document) {
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const bool inTable = cursor.currentTable() != nullptr;
    format.setTopMargin(0);
    format.setBottomMargin(inTable || block.text().isEmpty() ? 0 : 9);
    format.setLineHeight(inTable ? 100 : 112, QTextBlockFormat::ProportionalHeight);
    if (inTable) format.setAlignment(Qt::AlignLeft);
    if (inTable) format.setRightMargin(14);
    cursor.setBlockFormat(format);
  }
  for (QTextFrame* frame : document.rootFrame()->childFrames()) {
    auto* table = qobject_cast<QTextTable*>(frame);
    if (table == nullptr) continue;
    QTextTableFormat format = table->format();
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(1);
    format.setBottomMargin(9);
    table->setFormat(format);
  }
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
      m_text(new QTextEdit),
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
  const std::filesystem::path own =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
  return {resourceFolder() / "lessons", own / "voxelscope" / "lessons"};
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
    if (m_list->currentRow() >= 0) play(m_list->currentRow(), 0);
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
  m_text->setObjectName("stepText");
  m_text->setAccessibleName("The step's text");
  m_text->setReadOnly(true);
  m_text->document()->setDocumentMargin(0);
  m_origin->setFont(smallFont());
  m_back->setShortcut(QKeySequence("Alt+Left"));
  QToolButton* all = makeToolButton("previous", "allLessons", "All lessons");
  connect(all, &QToolButton::triggered, this, &LearnPanel::showList);
  connect(m_back, &QPushButton::clicked, this, [this] { play(m_lesson, m_step - 1); });
  connect(m_next, &QPushButton::clicked, this, [this] {
    if (m_step + 1 < lessons()[m_lesson].steps.size()) return play(m_lesson, m_step + 1);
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
  for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_origin, m_text}) column->addWidget(part);
  column->addLayout(foot);
  return page;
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
    m_list->addItem(QString("%1.  %2").arg(m_list->count() + 1).arg(toQt(lesson.title)));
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
  m_text->verticalScrollBar()->setValue(0);
  m_player.play(playing.path, playing.steps[step]);
}

void LearnPanel::showStep() {
  if (m_pages->currentIndex() == 0 || !isVisible()) return;
  const Workspace* workspace = m_player.workspace();
  const bool ready = workspace != nullptr && !busy() && !workspace->loading() && m_player.failure().isEmpty();
  const bool coming = busy() || (workspace != nullptr && workspace->jobs().busy());
  FilledText filled =
      fillIn(lessons()[m_lesson].steps[m_step].text, ready ? workspace->allFigures() : Figures(),
             coming ? "…" : "*(not in this run)*");
  m_missing = std::move(filled.missing);
  m_origin->setText(ready ? originOf(workspace->measuredOn()) : (coming ? "Setting up…" : ""));
  m_problem->setText(m_player.failure());
  if (filled.markdown != m_shown) showText(m_shown = std::move(filled.markdown));
}

void LearnPanel::showText(const std::string& markdown) {
  const RedrawWatch::Busy drawing(m_redraws);
  const int place = m_text->verticalScrollBar()->value();
  m_text->document()->setMarkdown(
      toQt(markdown),
      QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML);
  spaceOut(*m_text->document());
  m_text->verticalScrollBar()->setValue(place);
}

}  // namespace voxelscope
