#pragma once

#include "app/gui/bev/bev_pointer.hpp"

class QWidget;

namespace voxelscope {

/// Names the cell or pixel under the pointer, and shows its feature vector.
QWidget* makeProbeCard(const BevPointer& pointer, BevDisplay& display);

}  // namespace voxelscope
