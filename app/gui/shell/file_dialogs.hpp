#pragma once

#include <QStringList>
#include <functional>
#include <string>
#include <vector>

class QWidget;

namespace voxelscope {

using PathHandler = std::function<void(const QString&)>;

/// Makes a filter such as "Images (*.png *.jpg)" from extensions with their dots.
QString fileFilter(const QString& label, const std::vector<std::string>& extensions);

// These return at once, and call back if something is chosen.
void askForFiles(QWidget* window, const QString& title, const QString& filter,
                 const std::function<void(const QStringList&)>& take);
void askForFile(QWidget* window, const QString& title, const QString& filter, const PathHandler& take);
void askForFolder(QWidget* window, const QString& title, const PathHandler& take);
/// Each filter is like "PCD (*.pcd)", and gives its extension to a name that has none.
void askWhereToSave(QWidget* window, const QString& name, const QStringList& filters,
                    const PathHandler& take);

}  // namespace voxelscope
