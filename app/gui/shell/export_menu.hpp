#pragma once

#include "app/gui/normals/normals_session.hpp"

#include <QMenu>

namespace voxelscope {

class NormalsWorkspace;

/// Everything that can be saved or copied. Files are written off the UI thread, one at a time.
class ExportMenu : public QMenu {
  Q_OBJECT
public:
  /// Its shortcuts work throughout `window`.
  ExportMenu(QWidget* window, const NormalsSession& session, const NormalsWorkspace& workspace);

  JobQueue& jobs() { return m_jobs; }

signals:
  void finished(const QString& message);
  void studySaved(const QString& path);

private:
  using Writer = std::function<void(const std::string& path, const Task& task)>;

  /// `capture` takes what will be saved, once the user has named the file.
  void addSaver(const QString& text, const QKeySequence& shortcut, const QString& name,
                const QStringList& filters, const std::function<Writer()>& capture);
  void addCopier(const QString& text, const QKeySequence& shortcut,
                 const std::function<std::string()>& capture);
  void showState();

  const NormalsSession& m_session;
  JobQueue m_jobs;
};

/// As .png or .jpg. Throws Error naming the file.
void saveImage(const QImage& image, const std::string& path);

}  // namespace voxelscope
