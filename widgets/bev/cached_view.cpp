#include "widgets/bev/cached_view.hpp"

#include "widgets/theme/theme.hpp"

#include <QEvent>
#include <QPainter>

namespace voxelscope {

CachedView::CachedView(RedrawWatch& redraws) : m_redraws(redraws) {
  setMouseTracking(true);
}

void CachedView::paintAll(QPainter& painter, const QRect& area) const {
  painter.save();
  painter.setClipRect(area);
  painter.translate(area.topLeft());
  paintPicture(painter, area.size());
  paintMarks(painter, area.size());
  painter.restore();
}

void CachedView::pictureChanged() {
  m_picture = {};
  m_redraws.expect();
  update();
}

void CachedView::paintEvent(QPaintEvent*) {
  const RedrawWatch::Busy busy(m_redraws);
  if (m_picture.isNull() || m_picture.devicePixelRatio() != devicePixelRatioF()) {
    m_picture = QPixmap(size() * devicePixelRatioF());
    m_picture.setDevicePixelRatio(devicePixelRatioF());
    m_picture.fill(theme().panel);
    QPainter painter(&m_picture);
    paintPicture(painter, size());
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, m_picture);
  paintMarks(painter, size());
}

void CachedView::resizeEvent(QResizeEvent*) {
  pictureChanged();
}

void CachedView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) pictureChanged();
  QWidget::changeEvent(event);
}

}  // namespace voxelscope
