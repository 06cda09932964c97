#include "app/gui/shell/help_menu.hpp"

#include "app/gui/shell/command_list.hpp"
#include "app/gui/shell/main_window.hpp"
#include "widgets/controls/dialogs.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFontDatabase>
#include <QMenu>
#include <QPushButton>

namespace voxelscope {
namespace {

/// From the live actions, so that the list cannot go stale. The shell's come first.
Table shortcutsIn(const MainWindow& window) {
  Table table{{"To", "Press"}};
  const auto add = [&](QString text, const QKeySequence& keys) {
    // A lone dot is too small to find in a list.
    const QString written = keys.toString(QKeySequence::NativeText);
    const QString named = written == "," ? "Comma" : (written == "." ? "Full stop" : written);
    if (!keys.isEmpty()) table.push_back({text.remove("…").toStdString(), named.toStdString()});
  };
  for (const QObject* owner : std::array<const QObject*, 2>{nullptr, &window.workspace()}) {
    for (const QAction* action : window.findChildren<QAction*>()) {
      if (workspaceOf(action) == owner) add(action->text(), action->shortcut());
    }
  }
  for (const QPushButton* button : window.findChildren<QPushButton*>())
    add("Lesson: " + button->text(), button->shortcut());
  if (window.workspace().hasScene())
    table.insert(table.end(), {{"Orbit a 3D pane", "Arrows"},
                               {"Pan it", "Shift+Arrows"},
                               {"Zoom it", "+ and −"},
                               {"Choose what is at its centre", "Enter"}});
  return table;
}

void showShortcuts(MainWindow& window) {
  auto* list = new TableList("shortcuts");
  list->setTable(shortcutsIn(window));
  list->setAlternatingRowColors(true);
  QLabel* hints = makeParagraph("hints");
  hints->setText("Tab reaches every control. " + window.workspace().hints().join(". ") + ".");
  showDialog(window, "Shortcuts in this workspace", {480, 680}, {list, hints});
}

void showDiagnostics(MainWindow& window, const Machine& machine) {
  QPlainTextEdit* page = makeTextPage("diagnostics", "Looking…");
  page->document()->setDefaultFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  QPushButton* copy = makeButton("Copy", "copyDiagnostics", "Put all of this on the clipboard");
  copy->setEnabled(false);
  QObject::connect(copy, &QPushButton::clicked, page,
                   [page] { QApplication::clipboard()->setText(page->toPlainText()); });
  showDialog(window, "Diagnostics", {860, 420}, {page})->addButton(copy, QDialogButtonBox::ActionRole);

  auto* jobs = new JobQueue;
  jobs->setParent(page);
  QObject::connect(jobs, &JobQueue::failed, page, &QPlainTextEdit::setPlainText);
  jobs->submit([=, graphics = factsText(graphicsFacts())](const Job& job) {
    job.deliver([=, text = factsText(diagnose(machine, job.task)) + graphics] {
      page->setPlainText(toQt(text));
      copy->setEnabled(true);
    });
  });
}

}  // namespace

QMenu* makeHelpMenu(MainWindow& window, const Machine& machine, const std::function<void()>& reset) {
  auto* menu = new QMenu("Help", &window);
  window.addAction(
      menu->addAction("Shortcuts", QKeySequence("F1"), &window, [&window] { showShortcuts(window); }));
  menu->addAction("Diagnostics", &window, [&window, machine] { showDiagnostics(window, machine); });
  menu->addSeparator();
  menu->addAction("Reset the layout and settings", &window, reset);
  return menu;
}

std::vector<Fact> graphicsFacts() {
  QString openGl = "not tried, since there is no display";
  if (QCoreApplication::instance() != nullptr)
    openGl = graphics().unavailable.isEmpty() ? graphics().version + " on " + graphics().renderer
                                              : graphics().unavailable;
  return {{"Qt", qVersion()}, {"VTK", vtkVersion()}, {"OpenGL", openGl.toStdString()}};
}

}  // namespace voxelscope
