#pragma once

#include "app/gui/normals/normals_session.hpp"
#include "widgets/scene/view_state.hpp"

#include <QMainWindow>

namespace voxelscope {

class NormalsWorkspace;
class RecentFiles;
class StatusBar;

/// The shell: opening, saving, the toolbar and the status bar around a workspace.
class MainWindow : public QMainWindow {
public:
  MainWindow();
  ~MainWindow() override;

  /// Files, which are merged, or a sample's name.
  void open(const QStringList& inputs);

  /// Nothing is loading, computing, saving or being made ready to draw.
  bool settled() const;
  /// The error on show, if any.
  QString error() const;
  /// Throws Error naming the file.
  void savePicture(const QString& path);

  const NormalsSession& session() const { return m_session; }
  const ViewState& view() const { return m_view; }

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void buildToolBar();
  QMenu* makeSampleMenu();
  QMenu* makeExportMenu();
  void askForFiles();
  void askWhereToSave(const QString& name, const QStringList& filters,
                      const std::function<void(const QString&)>& save);
  void saveNormalsOfA(const QString& path);
  void showInput();
  void showState();

  RedrawWatch m_redraws;
  ViewState m_view{m_redraws};
  NormalsSession m_session;
  JobQueue m_saving;
  NormalsWorkspace* m_workspace;
  RecentFiles* m_recent;
  StatusBar* m_status = nullptr;
  QAction* m_saveNormals = nullptr;
};

}  // namespace voxelscope
