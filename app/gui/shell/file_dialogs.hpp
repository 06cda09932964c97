#pragma once

#include <QStringList>
#include <functional>

class QWidget;

// These return at once, and call back if something is chosen.
namespace voxelscope {

using PathHandler = std::function<void(const QString&)>;

void askForFiles(QWidget* window, const QString& title, const QString& filter,
                 const std::function<void(const QStringList&)>& take);
void askForFile(QWidget* window, const QString& title, const QString& filter, const PathHandler& take);
void askForFolder(QWidget* window, const QString& title, const PathHandler& take);
/// Each filter is like "PCD (*.pcd)", and gives its extension to a name that has none.
void askWhereToSave(QWidget* window, const QString& name, const QStringList& filters,
                    const PathHandler& take);

}  // namespace voxelscope
