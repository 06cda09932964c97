#pragma once

#include "app/gui/shell/workspace.hpp"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;
class QUndoGroup;

namespace voxelscope {

class LearnPanel;
class MainToolBar;
class Presenter;
class RecentFiles;
class StatusBar;

/// The shell: opening, saving, the toolbar and the status bar around the workspaces.
class MainWindow : public QMainWindow {
public:
  /// Starts in this one of workspaceKinds(), with nothing open.
  explicit MainWindow(std::size_t workspace = 0);
  ~MainWindow() override;

  /// Files, a sample's name, a folder, a recording or a study; with none, the workspace's own sample. It
  /// changes to the workspace that they need.
  void open(const QStringList& inputs);

  /// Takes up the place, the dividers and the view options that were last saved, and saves them from now on.
  void rememberLayout();

  /// Nothing is loading, computing, saving or being made ready to draw.
  bool settled() const;
  /// The error on show, if any.
  QString error() const;

  /// The one on show.
  Workspace& workspace() const { return *m_slots[m_current].workspace; }
  /// Brings the one with this key on show. Throws Error for an unknown key.
  Workspace& workspaceCalled(std::string_view key);

protected:
  void closeEvent(QCloseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  /// Empty until its workspace is first shown.
  struct Slot {
    Workspace* workspace = nullptr;
    QMenu* exports = nullptr;
    QMenu* views = nullptr;
    ViewOptions usualOptions = {};
    /// While the window closes: the user has let its work go.
    bool discarded = false;
  };

  void buildToolBar();
  void followPresenter();
  Slot makeSlot(std::size_t index);
  void showWorkspace(std::size_t index);
  void showLessons(bool shown);
  void showSidebars();
  void resetLayout();
  void openIndexed(const std::vector<std::string>& names);
  /// Shows the import preview for the first cloud among `names`, always or only if it is in doubt. Returns
  /// whether it did.
  bool askForLayout(const std::vector<std::string>& names, bool always);
  void cancel();
  /// Asks about the first workspace that has unsaved work. Returns whether there is one.
  bool askAboutUnsavedWork();
  void remember(const std::vector<std::string>& names);
  void showState();

  Machine m_machine;
  RedrawWatch m_redraws;
  JobQueue m_saving;
  /// A recording that was cut off has to be read through before its topics are known.
  JobQueue m_indexing;
  std::vector<Slot> m_slots;
  std::size_t m_current = 0;
  bool m_remembersLayout = false;

  QSplitter* m_body;
  QStackedWidget* m_stack;
  /// Null until it is first shown.
  LearnPanel* m_learn = nullptr;
  RecentFiles* m_recent;
  Presenter* m_presenter;
  QUndoGroup* m_undo;
  MainToolBar* m_bar = nullptr;
  StatusBar* m_status = nullptr;
};

}  // namespace voxelscope
