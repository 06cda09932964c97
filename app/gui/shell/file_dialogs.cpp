#include "app/gui/shell/file_dialogs.hpp"

#include "app/gui/shell/recent_files.hpp"

#include <QFileDialog>
#include <QHeaderView>
#include <QTreeView>

namespace voxelscope {
namespace {

QFileDialog* makeDialog(QWidget* window, const QString& title, QFileDialog::FileMode mode,
                        const QStringList& filters) {
  auto* dialog = new QFileDialog(window, title, RecentFiles::lastFolder());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  if (!filters.isEmpty()) dialog->setNameFilters(filters);
  // Where the desktop has no dialog of its own, Qt's would cut sizes and dates short.
  if (auto* files = dialog->findChild<QTreeView*>()) {
    dialog->resize(QSize(860, 520).boundedTo(window->window()->size()));
    files->header()->setStretchLastSection(false);
    files->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    files->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  }
  return dialog;
}

void openFor(QFileDialog* dialog, const PathHandler& take) {
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), take);
  dialog->open();
}

}  // namespace

QString fileFilter(const QString& label, const std::vector<std::string>& extensions) {
  QStringList patterns;
  for (const std::string& extension : extensions) patterns << "*" + QString::fromStdString(extension);
  patterns.removeDuplicates();
  return label + " (" + patterns.join(' ') + ")";
}

void askForFiles(QWidget* window, const QString& title, const QString& filter,
                 const std::function<void(const QStringList&)>& take) {
  QFileDialog* dialog = makeDialog(window, title, QFileDialog::ExistingFiles, {filter, "All files (*)"});
  QObject::connect(dialog, &QFileDialog::filesSelected, window, take);
  dialog->open();
}

void askForFile(QWidget* window, const QString& title, const QString& filter, const PathHandler& take) {
  openFor(makeDialog(window, title, QFileDialog::ExistingFile, {filter, "All files (*)"}), take);
}

void askForFolder(QWidget* window, const QString& title, const PathHandler& take) {
  openFor(makeDialog(window, title, QFileDialog::Directory, {}), take);
}

void askWhereToSave(QWidget* window, const QString& name, const QStringList& filters,
                    const PathHandler& take) {
  QFileDialog* dialog = makeDialog(window, "Save", QFileDialog::AnyFile, filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  const auto useSuffixOf = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  useSuffixOf(filters.first());
  dialog->selectFile(name);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
  openFor(dialog, take);
}

}  // namespace voxelscope
