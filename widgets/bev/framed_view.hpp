#pragma once

#include "widgets/controls/pane_frame.hpp"

namespace voxelscope {

/// A CachedView in a pane's frame.
template <class View>
class FramedView : public PaneFrame {
public:
  explicit FramedView(View* view) : m_view(view) { addBody(view); }

  View& view() const { return *m_view; }
  using PaneFrame::setLegend;

protected:
  void paintBody(QPainter& painter, const QRect& area, double) override { m_view->paintAll(painter, area); }

private:
  View* m_view;
};

}  // namespace voxelscope
