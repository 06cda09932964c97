#pragma once

#include "app/gui/normals/normals_session.hpp"
#include "widgets/scene/view_state.hpp"

#include <QMainWindow>

namespace voxelscope {

class ExportMenu;
class NormalsWorkspace;
class RecentFiles;
class StatusBar;

/// The shell: opening, saving, the toolbar and the status bar around a workspace.
class MainWindow : public QMainWindow {
public:
  MainWindow();
  ~MainWindow() override;

  /// Files, which are merged, a sample's name, a folder of sweeps, or a study.
  void open(const QStringList& inputs);

  /// Nothing is loading, computing, saving or being made ready to draw.
  bool settled() const;
  /// The error on show, if any.
  QString error() const;

  const NormalsSession& session() const { return m_session; }
  const NormalsWorkspace& workspace() const { return *m_workspace; }
  const ViewState& view() const { return m_view; }

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void buildToolBar();
  QMenu* makeSampleMenu();
  void remember(const std::vector<std::string>& names);
  void showState();

  RedrawWatch m_redraws;
  ViewState m_view{m_redraws};
  NormalsSession m_session;

  NormalsWorkspace* m_workspace;
  RecentFiles* m_recent;
  StatusBar* m_status = nullptr;
  ExportMenu* m_export;
};

}  // namespace voxelscope
