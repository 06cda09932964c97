#pragma once

class QMenu;
class QWidget;

namespace voxelscope {

class ViewState;

/// Standard views and what is drawn over them. Its shortcuts work throughout `window`.
QMenu* makeViewMenu(ViewState& view, QWidget* window);

}  // namespace voxelscope
