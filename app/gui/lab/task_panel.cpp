#include "app/gui/lab/drafts.hpp"
#include "app/gui/lab/lab_panels.hpp"
#include "core/lessons/folds.hpp"
#include "widgets/controls/dialogs.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/markdown_view.hpp"
#include "widgets/controls/source_view.hpp"
#include "widgets/theme/theme.hpp"

#include <QPushButton>

namespace voxelscope {
namespace {

std::string taskText(const Exercise& exercise) {
  std::string text = exercise.task;
  for (std::size_t i = 0; i < exercise.hints.size(); ++i)
    text += foldOf("Hint " + std::to_string(i + 1), exercise.hints[i]);
  return text;
}

class TaskPanel : public QWidget {
public:
  explicit TaskPanel(LabState& state) : m_state(state) {
    m_list->setMaxVisibleItems(30);
    m_task->setAccessibleName("The task");
    auto* files = new QHBoxLayout;
    addFile(*files, "Reference", "reference.cu", "The plain loop that your kernel must agree with");
    addFile(*files, "Solution", "solution.cu", "The textbook's kernel");
    addFile(*files, "Tuned", "tuned.cu", "A faster kernel");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 4, 10, 8);
    column->addWidget(m_list);
    column->addWidget(m_task, 1);
    column->addLayout(files);
    connect(m_list, &QComboBox::activated, this, &TaskPanel::start);
    connect(&state, &LabState::reported, this, &TaskPanel::showList);
    connect(&state, &LabState::replaced, this, [this](bool sameExercise) {
      if (sameExercise) return;
      m_task->turnPage(toQt(m_state.exercise()->folder));
      m_task->showMarkdown(taskText(*m_state.exercise()));
    });
  }

private:
  void addFile(QHBoxLayout& row, const QString& title, const std::string& file, const QString& tooltip) {
    QPushButton* button = makeButton(title, "show" + title, tooltip);
    row.addWidget(button);
    connect(&m_state, &LabState::replaced, button,
            [this, button, file] { button->setEnabled(m_state.exercise()->files.contains(file)); });
    connect(button, &QPushButton::clicked, this, [this, title, file] {
      if (!m_state.exercise()) return;
      auto* view = new SourceView;
      view->setObjectName("exerciseFile");
      view->setPlainText(toQt(m_state.exercise()->files.at(file)));
      const QFontMetrics metrics(codeFont());
      showDialog(*window(), title + ": " + toQt(m_state.exercise()->title),
                 {86 * metrics.horizontalAdvance(' '), 34 * metrics.height()}, {view});
    });
  }

  void start(int entry) {
    const std::string failure = refusalOf([&] { m_state.start(m_listed.at(entry)); });
    if (!failure.empty()) emit m_state.failed(toQt(failure));
    showList();
  }

  void showList() {
    m_listed = m_state.course().exercises;
    auto current = std::ranges::find(m_listed, draftPath(*m_state.exercise()),
                                     [](const ExercisePtr& exercise) { return draftPath(*exercise); });
    if (current == m_listed.end()) current = m_listed.insert(current, m_state.exercise());
    m_list->clear();
    for (const ExercisePtr& exercise : m_listed)
      m_list->addItem(QString::number(m_list->count() + 1) + ".  " + toQt(exercise->title) +
                      (hasPassed(*exercise) ? "  ✓" : ""));
    m_list->setCurrentIndex(static_cast<int>(current - m_listed.begin()));
  }

  LabState& m_state;
  std::vector<ExercisePtr> m_listed;
  QComboBox* m_list =
      makeChoice("exercise", "What you type into each is kept. A tick marks those that you have passed");
  MarkdownView* m_task = new MarkdownView("task");
};

}  // namespace

QWidget* makeTaskPanel(LabState& state) {
  return new TaskPanel(state);
}

}  // namespace voxelscope
