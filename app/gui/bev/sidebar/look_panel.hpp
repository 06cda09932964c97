#pragma once

#include "app/gui/bev/bev_display.hpp"

class QWidget;

namespace voxelscope {

class ViewState;

/// What is drawn on the map, on the images and in the scene.
QWidget* makeLookPanel(BevDisplay& display, ViewState& view);

}  // namespace voxelscope
