#include "app/gui/shell/recent_files.hpp"

#include "widgets/theme/theme.hpp"

#include <QFileInfo>
#include <QSettings>

namespace voxelscope {
namespace {

constexpr qsizetype kMostEntries = 10;

QList<QStringList> storedEntries() {
  QSettings settings;
  QList<QStringList> entries;
  const int count = settings.beginReadArray("recent");
  for (int i = 0; i < std::min<int>(count, kMostEntries); ++i) {
    settings.setArrayIndex(i);
    if (const QStringList paths = settings.value("paths").toStringList(); !paths.isEmpty()) entries << paths;
  }
  settings.endArray();
  return entries;
}

}  // namespace

RecentFiles::RecentFiles(QWidget* parent) : QMenu(parent) {
  setToolTipsVisible(true);
  connect(this, &QMenu::aboutToShow, this, &RecentFiles::rebuild);
}

void RecentFiles::remember(const QStringList& paths) {
  QList<QStringList> entries = storedEntries();
  entries.removeAll(paths);
  entries.prepend(paths);
  QSettings settings;
  settings.beginWriteArray("recent");
  for (int i = 0; i < std::min(entries.size(), kMostEntries); ++i) {
    settings.setArrayIndex(i);
    settings.setValue("paths", entries[i]);
  }
  settings.endArray();
}

QString RecentFiles::lastFolder() {
  const QList<QStringList> entries = storedEntries();
  return entries.isEmpty() ? QString() : QFileInfo(entries.first().first()).path();
}

void RecentFiles::rebuild() {
  clear();
  for (const QStringList& paths : storedEntries()) {
    QString text = QFileInfo(paths.first()).fileName().replace("&", "&&");
    if (paths.size() > 1) text += QString(" and %1 more").arg(paths.size() - 1);
    QAction* action = addAction(text, this, [this, paths] { emit chosen(paths); });
    action->setToolTip(plainTooltip(paths.join("\n")));
  }
  if (isEmpty()) addAction("No recent files")->setEnabled(false);
  addSeparator();
  addAction("A folder of frames…", this, &RecentFiles::folderWanted);
  addAction("How this file is read…", this, &RecentFiles::layoutWanted)
      ->setToolTip("Check or change the columns, unit, topic, intrinsics or poses of what is open");
}

}  // namespace voxelscope
