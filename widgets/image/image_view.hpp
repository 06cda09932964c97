#pragma once

#include "widgets/bev/cached_view.hpp"
#include "widgets/controls/click_or_drag.hpp"
#include "widgets/image/image_painter.hpp"

namespace voxelscope {

/// An image that zooms down to its pixels' values. Dragging pans it, and the arrow keys step from pixel to
/// pixel.
class ImageView : public CachedView {
  Q_OBJECT
public:
  explicit ImageView(RedrawWatch& redraws);

  void setPicture(const ImagePicturePtr& picture);
  /// Does not emit viewportEdited().
  void setViewport(const ImageViewport& viewport);
  void setOverlay(std::optional<ThreadLayout> layout);
  void setProbe(std::optional<Pixel> pixel);
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);

  const ImagePicturePtr& picture() const { return m_picture; }
  const QString& message() const { return m_message; }
  /// There must be a picture.
  ImagePainter geometry() const { return {*m_picture, m_viewport, size()}; }

signals:
  /// Nothing once the pointer has left, or is dragging.
  void pointed(std::optional<voxelscope::Pixel> pixel);
  void chosen(voxelscope::Pixel pixel);
  void viewportEdited(const voxelscope::ImageViewport& viewport);

protected:
  void paintPicture(QPainter& painter, QSizeF size) const override;
  void paintMarks(QPainter& painter, QSizeF size) const override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  void moveBy(QPointF pixels);
  void zoom(double factor, QPointF towards);
  void step(int right, int down);

  ImagePicturePtr m_picture;
  ImageViewport m_viewport;
  std::optional<ThreadLayout> m_overlay;
  std::optional<Pixel> m_probe;
  QString m_message;
  ClickOrDrag m_mouse;
};

}  // namespace voxelscope
