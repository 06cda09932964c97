#pragma once

#include "widgets/bev/cached_view.hpp"
#include "widgets/bev/map_painter.hpp"
#include "widgets/controls/click_or_drag.hpp"

namespace voxelscope {

/// A map on metric axes. Dragging pans it, the wheel zooms, and the arrow keys step from cell to cell.
class MapView : public CachedView {
  Q_OBJECT
public:
  explicit MapView(RedrawWatch& redraws);

  void setPicture(const MapPicturePtr& picture);
  void setMarks(const MapMarksPtr& marks);
  /// Does not emit viewportEdited().
  void setViewport(const MapViewport& viewport);
  void setProbe(const BevProbePtr& probe);
  /// If not, the arrow keys pan.
  void setChoosesCells(bool chooses) { m_choosesCells = chooses; }
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);

  const MapPicturePtr& picture() const { return m_scene.picture; }
  const QString& message() const { return m_message; }
  /// There must be a picture.
  MapPainter geometry() const { return {m_scene, size()}; }

signals:
  /// Nothing once the pointer has left, or is dragging.
  void pointed(std::optional<voxelscope::Vec3d> place);
  void chosen(voxelscope::Vec3d place);
  void channelChosen(std::size_t channel);
  void viewportEdited(const voxelscope::MapViewport& viewport);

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
  bool hasAxes() const { return m_scene.picture && !m_scene.picture->isSheet; }
  void moveTo(MapViewport viewport);
  void zoom(double factor, QPointF towards);
  void step(QPointF direction);

  MapScene m_scene;
  BevProbePtr m_probe;
  QString m_message;
  ClickOrDrag m_mouse;
  bool m_choosesCells = true;
};

}  // namespace voxelscope
