#pragma once

#include "app/gui/image/image_panes.hpp"

namespace voxelscope {

/// The image, the operation, the sides, and how a GPU is fed.
QWidget* makeImageSidebar(ImageState& state);
/// The probed pixel's values, its thread, and the memory that its warp touches.
QWidget* makePixelInspector(const ImageState& state, ImageDisplay& display, const ImagePanes& panes);
QWidget* makeImageTimingPanel(const ImageState& state);

}  // namespace voxelscope
