#pragma once

#include "core/suite/diagnostics.hpp"
#include "core/timing/machine.hpp"

#include <functional>

class QMenu;

namespace voxelscope {

class MainWindow;

/// The shortcuts, the diagnostics and the way back to the first layout.
QMenu* makeHelpMenu(MainWindow& window, const Machine& machine, const std::function<void()>& reset);

/// Qt, VTK and OpenGL. The last is tried only if there is a QApplication.
std::vector<Fact> graphicsFacts();

}  // namespace voxelscope
