#pragma once

#include "core/display/layer.hpp"

#include <QString>

namespace voxelscope {

/// Call before making the QApplication.
void prepareGraphics();

/// Follows that. Frame rates are then not held to the screen's.
void drawWithoutWaitingForTheScreen();

struct Graphics {
  /// Why there can be no 3D views; empty if there can.
  QString unavailable;
  QString renderer;
  DrawBudget budget;
  QString version = {};
  /// Drawing then takes the same cores as computing.
  bool software = false;
};

/// Tries OpenGL on the first call.
const Graphics& graphics();

const char* vtkVersion();

}  // namespace voxelscope
