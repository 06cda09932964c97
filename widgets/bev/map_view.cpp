#include "widgets/bev/map_view.hpp"

#include "widgets/theme/painting.hpp"

#include <QMouseEvent>

namespace voxelscope {

MapView::MapView(RedrawWatch& redraws) : CachedView(redraws) {
  setFocusPolicy(Qt::StrongFocus);
}

void MapView::setPicture(const MapPicturePtr& picture) {
  if (picture == m_scene.picture) return;
  m_scene.picture = picture;
  pictureChanged();
}

void MapView::setMarks(const MapMarksPtr& marks) {
  if (marks != std::exchange(m_scene.marks, marks)) pictureChanged();
}

void MapView::setViewport(const MapViewport& viewport) {
  if (viewport != std::exchange(m_scene.viewport, viewport)) pictureChanged();
}

void MapView::setProbe(const BevProbePtr& probe) {
  if (probe != std::exchange(m_probe, probe)) update();
}

void MapView::setMessage(const QString& message) {
  if (message != std::exchange(m_message, message)) update();
}

void MapView::paintPicture(QPainter& painter, QSizeF size) const {
  if (m_scene.picture) MapPainter(m_scene, size).draw(painter);
}

void MapView::paintMarks(QPainter& painter, QSizeF size) const {
  if (m_scene.picture && m_probe) MapPainter(m_scene, size).draw(painter, *m_probe);
  drawMessage(painter, {{}, size}, m_message);
}

void MapView::moveTo(MapViewport viewport) {
  const BevGrid& grid = m_scene.picture->grid;
  const Vec3d half = Vec3d{1.0 * grid.columns, 1.0 * grid.rows, 0} * (grid.cell / 2);
  viewport.pan = lowest(highest(viewport.pan, -half), half);
  emit viewportEdited(viewport);
}

void MapView::zoom(double factor, QPointF towards) {
  constexpr double kFewestCells = 8;
  const BevGrid& grid = m_scene.picture->grid;
  MapScene zoomed = m_scene;
  MapViewport& viewport = zoomed.viewport;
  viewport.zoom = std::clamp(viewport.zoom * factor, 1.0,
                             std::max(1.0, std::max(grid.columns, grid.rows) / kFewestCells));
  viewport.pan = viewport.pan + geometry().toMap(towards) - MapPainter(zoomed, size()).toMap(towards);
  moveTo(viewport.zoom > 1 ? viewport : MapViewport());
}

void MapView::step(QPointF direction) {
  const MapPainter map = geometry();
  if (!m_choosesCells) {
    constexpr double kPixels = 32;
    return moveTo(
        {m_scene.viewport.zoom, m_scene.viewport.pan + map.toMap(direction * kPixels) - map.toMap({})});
  }
  const Vec3d middle = map.toMap(QRectF(rect()).center());
  const Vec3d by = normalized(map.toMap(direction) - map.toMap({})) * m_scene.picture->grid.cell;
  const Vec3d next = m_probe && m_probe->cell ? *m_probe->cell + by : middle;
  const BevGrid& grid = m_scene.picture->grid;
  if (grid.cellOf({next.x, next.y, grid.zMin}) == BevGrid::kOutside) return;
  if (!map.placeAt(map.toScreen(next))) moveTo({m_scene.viewport.zoom, m_scene.viewport.pan + by});
  emit pointed(std::nullopt);
  emit chosen(next);
}

void MapView::mousePressEvent(QMouseEvent* event) {
  m_mouse.press(*event);
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
  if (!hasAxes()) return;
  if (event->buttons() == Qt::NoButton) return emit pointed(geometry().placeAt(event->position()));
  const auto from = m_mouse.move(*event);
  if (!from) return;
  const Vec3d by = geometry().toMap(*from) - geometry().toMap(event->position());
  emit pointed(std::nullopt);
  moveTo({m_scene.viewport.zoom, m_scene.viewport.pan + by});
}

void MapView::mouseReleaseEvent(QMouseEvent* event) {
  if (!m_mouse.release() || !m_scene.picture) return;
  if (const auto place = geometry().placeAt(event->position())) emit chosen(*place);
  if (const auto tile = geometry().tileAt(event->position())) emit channelChosen(*tile);
}

void MapView::mouseDoubleClickEvent(QMouseEvent* event) {
  m_mouse.pressAgain(*event);
  emit viewportEdited({});
}

void MapView::wheelEvent(QWheelEvent* event) {
  if (hasAxes()) zoom(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
}

void MapView::keyPressEvent(QKeyEvent* event) {
  if (!hasAxes()) return event->ignore();
  const QPointF focus =
      m_probe && m_probe->cell ? geometry().toScreen(*m_probe->cell) : QRectF(rect()).center();
  switch (event->key()) {
    case Qt::Key_Left: return step({-1, 0});
    case Qt::Key_Right: return step({1, 0});
    case Qt::Key_Up: return step({0, -1});
    case Qt::Key_Down: return step({0, 1});
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1.5, focus);
    case Qt::Key_Minus: return zoom(1 / 1.5, focus);
    default: event->ignore();
  }
}

void MapView::leaveEvent(QEvent*) {
  emit pointed(std::nullopt);
}

}  // namespace voxelscope
