#pragma once

#include <QToolBar>

namespace voxelscope {

/// Shows its buttons' names while they fit, and their icons alone when they do not, so that none is hidden.
class FittingToolBar : public QToolBar {
public:
  explicit FittingToolBar(const QString& title);

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  int m_widthWithNames = 0;
};

}  // namespace voxelscope
