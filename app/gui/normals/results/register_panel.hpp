#pragma once

#include "app/gui/normals/registrar.hpp"

class QWidget;

namespace voxelscope {

/// Chooses the target, and shows the transform and what it cost.
QWidget* makeRegisterPanel(const NormalsState& state, Registrar& registrar);

}  // namespace voxelscope
