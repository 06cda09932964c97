#pragma once

#include <QStringList>

namespace voxelscope {

class MainWindow;

/// Works a window that has just opened its sample as a user would, and returns the times as JSON. With
/// `inputs` it goes on to load them, move a slider and orbit. Throws Error if the window cannot do that.
std::string measureWindow(MainWindow& window, const QStringList& inputs);

}  // namespace voxelscope
