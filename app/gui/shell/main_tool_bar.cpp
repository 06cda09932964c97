#include "app/gui/shell/main_tool_bar.hpp"

#include "app/gui/shell/workspace_list.hpp"
#include "widgets/theme/icons.hpp"

#include <QTabBar>
#include <QToolButton>
#include <QUndoGroup>

namespace voxelscope {
namespace {

QString withKeys(const QString& tooltip, const QKeySequence& shortcut) {
  return shortcut.isEmpty() ? tooltip
                            : QString("%1 (%2)").arg(tooltip, shortcut.toString(QKeySequence::NativeText));
}

void attachMenu(QToolButton* button, QMenu* menu,
                QToolButton::ToolButtonPopupMode mode = QToolButton::InstantPopup) {
  button->setMenu(menu);
  button->setPopupMode(mode);
  button->defaultAction()->setProperty("opensMenu", mode == QToolButton::InstantPopup);
}

QToolButton* withoutName(QToolButton* button) {
  button->defaultAction()->setPriority(QAction::LowPriority);
  return button;
}

}  // namespace

MainToolBar::MainToolBar(QMenu* recent, QMenu* samples, QMenu* help, QUndoGroup& undo)
    : FittingToolBar("Main"), m_tabs(new QTabBar) {
  const auto announce = [this](QToolButton* button, auto signal) {
    connect(button->defaultAction(), &QAction::triggered, this, signal);
    return button;
  };
  QToolButton* open = addButton("open", "Open",
                                "Open a study, point clouds, an image, a rig, a net or tensors. The arrow "
                                "has recent files, a folder of frames, and how this file is read",
                                QKeySequence::Open);
  attachMenu(announce(open, &MainToolBar::openWanted), recent, QToolButton::MenuButtonPopup);
  attachMenu(
      addButton("samples", "Samples", "Open a simulated scan, a test image, or a study recorded on a GPU"),
      samples);
  addSeparator();
  addWorkspaceTabs();
  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(spacer);

  addUndoButtons(undo);
  QToolButton* run = addButton("run", "Run", "Compute and time sides A and B again", QKeySequence("Ctrl+R"));
  announce(run, &MainToolBar::runWanted)->setProperty("role", "primary");
  announce(addButton("benchmark", "Benchmark", "Time every available backend", QKeySequence("Ctrl+B")),
           &MainToolBar::benchmarkWanted);
  m_export = addButton("export", "Export", "Save a study, the result, a figure or a report");
  addSeparator();
  QAction* learn = addButton("learn", "Learn", "Guided lessons in GPU processing", QKeySequence("Ctrl+L"))
                       ->defaultAction();
  learn->setCheckable(true);
  connect(learn, &QAction::toggled, this, &MainToolBar::lessonsWanted);
  m_view = addButton("view", "View", "Standard views, axes and scale bar");
  announce(withoutName(addButton("commands", "Find a command", "Search all commands and settings",
                                 QKeySequence("Ctrl+K"))),
           &MainToolBar::commandsWanted);
  announce(withoutName(addButton("theme", "Theme", "Switch between dark and light")),
           &MainToolBar::otherThemeWanted);
  attachMenu(
      withoutName(addButton("help", "Help", "Help: shortcuts (F1), diagnostics, and resetting the layout")),
      help);
  setFocusProxy(m_tabs);
}

void MainToolBar::showWorkspace(std::size_t index, QMenu* exports, QMenu* views) {
  const QSignalBlocker quiet(m_tabs);
  m_tabs->setCurrentIndex(static_cast<int>(index));
  attachMenu(m_export, exports);
  attachMenu(m_view, views);
}

QToolButton* MainToolBar::addButton(const QString& name, const QString& text, const QString& tooltip,
                                    const QKeySequence& shortcut) {
  QAction* action = addAction(icon(name), text);
  action->setShortcut(shortcut);
  action->setToolTip(withKeys(tooltip, shortcut));
  auto* button = qobject_cast<QToolButton*>(widgetForAction(action));
  button->setObjectName(name);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

void MainToolBar::addUndoButtons(QUndoGroup& undo) {
  QAction* back =
      withoutName(addButton("undo", "Undo", "Take back the last change of a setting", QKeySequence::Undo))
          ->defaultAction();
  QAction* again =
      withoutName(addButton("redo", "Redo", "Make that change again", QKeySequence("Ctrl+Shift+Z")))
          ->defaultAction();
  again->setShortcuts({again->shortcut(), QKeySequence("Ctrl+Y")});
  back->setEnabled(false);
  again->setEnabled(false);
  connect(back, &QAction::triggered, &undo, &QUndoGroup::undo);
  connect(again, &QAction::triggered, &undo, &QUndoGroup::redo);
  connect(&undo, &QUndoGroup::canUndoChanged, back, &QAction::setEnabled);
  connect(&undo, &QUndoGroup::canRedoChanged, again, &QAction::setEnabled);
}

void MainToolBar::addWorkspaceTabs() {
  m_tabs->setObjectName("workspaces");
  m_tabs->setUsesScrollButtons(false);
  for (const WorkspaceKind& kind : workspaceKinds()) {
    const int index = m_tabs->addTab(kind.title);
    const QKeySequence shortcut(QString("Ctrl+%1").arg(index + 1));
    m_tabs->setTabToolTip(index, withKeys(kind.description, shortcut));
    m_tabs->addAction("Workspace: " + QString(kind.title), shortcut, m_tabs,
                      [this, index] { m_tabs->setCurrentIndex(index); });
  }
  connect(m_tabs, &QTabBar::currentChanged, this, &MainToolBar::workspaceWanted);
  addWidget(m_tabs);
}

}  // namespace voxelscope
