#pragma once

#include <QString>
#include <functional>

class QMenu;
class QWidget;

namespace voxelscope {

/// The built-in scenes and images, and the recorded studies. `open` gets the name or path of the choice.
QMenu* makeSampleMenu(QWidget& window, const std::function<void(const QString&)>& open);

}  // namespace voxelscope
