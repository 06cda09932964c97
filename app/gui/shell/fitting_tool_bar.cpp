#include "app/gui/shell/fitting_tool_bar.hpp"

namespace voxelscope {

FittingToolBar::FittingToolBar(const QString& title) : QToolBar(title) {
  setMovable(false);
  setIconSize({17, 17});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void FittingToolBar::resizeEvent(QResizeEvent* event) {
  QToolBar::resizeEvent(event);
  if (toolButtonStyle() == Qt::ToolButtonTextBesideIcon) m_widthWithNames = sizeHint().width();
  setToolButtonStyle(width() >= m_widthWithNames ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
}

}  // namespace voxelscope
