#pragma once

#include <QMenu>

namespace voxelscope {

/// The last few things opened, kept in the user's settings. Files that were merged are one entry.
class RecentFiles : public QMenu {
  Q_OBJECT
public:
  explicit RecentFiles(QWidget* parent);

  void remember(const QStringList& paths);
  /// Where a file dialog should start.
  static QString lastFolder();

signals:
  void chosen(const QStringList& paths);
  void folderWanted();
  void layoutWanted();

private:
  void rebuild();
};

}  // namespace voxelscope
