#pragma once

#include "app/gui/shell/workspace.hpp"

#include <QMenu>

namespace voxelscope {

/// Everything of a workspace that can be saved or copied. Files are written off the UI thread, one at a time.
class ExportMenu : public QMenu {
  Q_OBJECT
public:
  /// Its shortcuts work while the workspace is on show.
  ExportMenu(Workspace& workspace, JobQueue& saving);

signals:
  void finished(const QString& message);
  void studySaved(const QString& path);

private:
  /// What saving it keeps from being lost.
  enum class Keeps { Nothing, Settings, Everything };

  void addSaver(const Export& kind, Keeps keeps = Keeps::Nothing);
  void addPartSaver();
  void save(const QString& path, const FileWriter& write, Keeps keeps);
  void addCopier(const QString& text, const QKeySequence& shortcut,
                 const std::function<std::string()>& capture);
  void enableWhen(QAction* action, const std::function<bool()>& ready);

  Workspace& m_workspace;
  JobQueue& m_saving;
};

/// As .png or .jpg. Throws Error naming the file.
void saveImage(const QImage& image, const std::string& path);

}  // namespace voxelscope
