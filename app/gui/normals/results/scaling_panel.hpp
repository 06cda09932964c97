#pragma once

#include "app/gui/normals/sweeper.hpp"

class QWidget;

namespace voxelscope {

/// Time against input size for each backend, and where the GPU starts to pay.
QWidget* makeScalingPanel(const NormalsState& state, Sweeper& sweeper);

}  // namespace voxelscope
