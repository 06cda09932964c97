#pragma once

#include "app/gui/shell/fitting_tool_bar.hpp"

class QTabBar;
class QToolButton;
class QUndoGroup;

namespace voxelscope {

/// The window's buttons, and the workspaces' tabs between them.
class MainToolBar : public FittingToolBar {
  Q_OBJECT
public:
  MainToolBar(QMenu* recent, QMenu* samples, QMenu* help, QUndoGroup& undo);

  /// Marks this one of workspaceKinds() as on show, and gives two of the buttons its menus.
  void showWorkspace(std::size_t index, QMenu* exports, QMenu* views);

signals:
  void openWanted();
  void workspaceWanted(std::size_t index);
  void runWanted();
  void benchmarkWanted();
  void lessonsWanted(bool shown);
  void otherThemeWanted();
  void commandsWanted();

private:
  QToolButton* addButton(const QString& name, const QString& text, const QString& tooltip,
                         const QKeySequence& shortcut = {});
  void addWorkspaceTabs();
  void addUndoButtons(QUndoGroup& undo);

  QTabBar* m_tabs;
  QToolButton* m_export = nullptr;
  QToolButton* m_view = nullptr;
};

}  // namespace voxelscope
