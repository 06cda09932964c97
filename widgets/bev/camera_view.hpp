#pragma once

#include "core/bev/probe.hpp"
#include "widgets/bev/cached_view.hpp"

#include <map>

namespace voxelscope {

/// A rig's images side by side, or one of them, with the sweep's points on them. One alone can be zoomed and
/// dragged.
class CameraView : public CachedView {
  Q_OBJECT
public:
  explicit CameraView(RedrawWatch& redraws) : CachedView(redraws) {}

  void setPictures(CameraPicturesPtr pictures);
  /// By its index in the rig. Nothing shows them all, with their names and a legend.
  void showOnly(std::optional<std::size_t> camera);
  /// Gets an outline.
  void setCurrent(std::optional<std::size_t> camera);
  void setProbe(const BevProbePtr& probe);

  const CameraPicturesPtr& pictures() const { return m_pictures; }
  /// Where a camera's image is; empty if it is not on show.
  QRectF areaOf(std::size_t camera) const;

signals:
  /// Nothing while the pointer is on no image.
  void pointed(std::optional<voxelscope::ImagePlace> place);
  void clicked(std::size_t camera);

protected:
  void paintPicture(QPainter& painter, QSizeF size) const override;
  void paintMarks(QPainter& painter, QSizeF size) const override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  struct Placed {
    const CameraPicture* picture;
    QRectF area;
  };

  std::vector<Placed> placed(QSizeF size) const;
  std::optional<ImagePlace> placeAt(QPointF point) const;
  const QImage& scaledImage(const Placed& one, double pixelRatio) const;
  void drawImage(QPainter& painter, const Placed& one, QSizeF size) const;
  void zoom(double factor, QPointF towards);
  void pan(QPointF pixels);
  void drawPatches(QPainter& painter, const Placed& one) const;
  void drawFooter(QPainter& painter, const QRectF& line) const;

  CameraPicturesPtr m_pictures = std::make_shared<CameraPictures>();
  std::optional<std::size_t> m_only;
  std::optional<std::size_t> m_current;
  BevProbePtr m_probe;
  double m_zoom = 1;
  /// The place in the middle of the view, as shares of the image.
  QPointF m_middle{0.5, 0.5};
  QPointF m_dragged;
  /// A nudge moves the dots alone, and scaling the images again would hold it up.
  mutable std::map<ImagePtr, QImage> m_scaled;
};

}  // namespace voxelscope
