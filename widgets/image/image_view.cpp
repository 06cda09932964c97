#include "widgets/image/image_view.hpp"

#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <cmath>

namespace voxelscope {

ImageView::ImageView(RedrawWatch& redraws) : CachedView(redraws) {
  setFocusPolicy(Qt::StrongFocus);
}

void ImageView::setPicture(const ImagePicturePtr& picture) {
  if (picture == m_picture) return;
  m_picture = picture;
  pictureChanged();
}

void ImageView::setViewport(const ImageViewport& viewport) {
  if (viewport != std::exchange(m_viewport, viewport)) pictureChanged();
}

void ImageView::setOverlay(std::optional<ThreadLayout> layout) {
  if (layout != std::exchange(m_overlay, layout)) pictureChanged();
}

void ImageView::setProbe(std::optional<Pixel> pixel) {
  if (pixel != std::exchange(m_probe, pixel)) update();
}

void ImageView::setMessage(const QString& message) {
  if (message != std::exchange(m_message, message)) update();
}

void ImageView::paintPicture(QPainter& painter, QSizeF size) const {
  if (!m_picture) return painter.fillRect(QRectF({}, size), theme().scene);
  const ImagePainter image(*m_picture, m_viewport, size);
  image.draw(painter);
  if (m_overlay) image.drawBorders(painter, *m_overlay);
}

void ImageView::paintMarks(QPainter& painter, QSizeF size) const {
  if (m_picture && m_probe)
    ImagePainter(*m_picture, m_viewport, size).drawProbe(painter, *m_probe, m_overlay);
  drawMessage(painter, {{}, size}, m_message);
}

void ImageView::moveBy(QPointF pixels) {
  const ImageViewport now = geometry().viewport();
  if (m_viewport.scale > 0) emit viewportEdited({now.scale, now.x + pixels.x(), now.y + pixels.y()});
}

void ImageView::zoom(double factor, QPointF towards) {
  const ImagePainter before = geometry();
  const double scale = std::min(before.viewport().scale * factor, ImagePainter::kMostScale);
  const QPointF middle = before.toImage(towards) - (towards - QRectF(rect()).center()) / scale;
  emit viewportEdited(scale > before.fittedScale() ? ImageViewport{scale, middle.x(), middle.y()}
                                                   : ImageViewport());
}

void ImageView::step(int right, int down) {
  const Pixel from = m_probe.value_or(geometry().pixelAt(QRectF(rect()).center()).value_or(Pixel()));
  const Pixel next{from.x + right, from.y + down};
  if (!m_picture->contains(next)) return;
  if (!QRectF(rect()).contains(geometry().toScreen({next.x + 0.5, next.y + 0.5})))
    moveBy(QPoint(right, down));
  emit pointed(std::nullopt);
  emit chosen(next);
}

void ImageView::mousePressEvent(QMouseEvent* event) {
  m_mouse.press(*event);
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
  if (!m_picture) return;
  if (event->buttons() == Qt::NoButton) return emit pointed(geometry().pixelAt(event->position()));
  const auto from = m_mouse.move(*event);
  if (!from) return;
  emit pointed(std::nullopt);
  moveBy((*from - event->position()) / geometry().viewport().scale);
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
  if (!m_mouse.release() || !m_picture) return;
  if (const auto pixel = geometry().pixelAt(event->position())) emit chosen(*pixel);
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* event) {
  m_mouse.pressAgain(*event);
  emit viewportEdited({});
}

void ImageView::wheelEvent(QWheelEvent* event) {
  if (m_picture) zoom(std::pow(1.5, event->angleDelta().y() / 120.0), event->position());
}

void ImageView::keyPressEvent(QKeyEvent* event) {
  if (!m_picture) return event->ignore();
  const QPointF focus =
      m_probe ? geometry().toScreen({m_probe->x + 0.5, m_probe->y + 0.5}) : QRectF(rect()).center();
  switch (event->key()) {
    case Qt::Key_Left: return step(-1, 0);
    case Qt::Key_Right: return step(1, 0);
    case Qt::Key_Up: return step(0, -1);
    case Qt::Key_Down: return step(0, 1);
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(2, focus);
    case Qt::Key_Minus: return zoom(0.5, focus);
    default: event->ignore();
  }
}

void ImageView::leaveEvent(QEvent*) {
  emit pointed(std::nullopt);
}

}  // namespace voxelscope
