#pragma once

#include "widgets/charts/figure_file.hpp"

#include <functional>

namespace voxelscope {

/// Asks which of a workspace's panes and charts to save, and how. It returns at once, and calls back unless
/// it is cancelled.
void askForFigure(QWidget& workspace, const std::function<void(const FigurePart&, const FigureLook&)>& take);

}  // namespace voxelscope
