#include "widgets/bev/map_painter.hpp"

#include "core/base/text.hpp"
#include "core/display/orbit_camera.hpp"
#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {
namespace {

constexpr double kLine = 14;

QString axisTitle(Vec3d axis) {
  return axis.x != 0 ? "x, m" : "y, m";
}

/// Room for the longest tick label, which is long for a georeferenced map.
double labelWidth(const BevGrid& grid) {
  const double farthest = std::max(std::abs(grid.xMin), std::abs(grid.yMin));
  return QFontMetricsF(smallFont())
             .horizontalAdvance(toQt(formatNumber(-std::max(std::ceil(farthest), 10.0)))) +
         14;
}

}  // namespace

MapPainter::MapPainter(const MapScene& scene, QSizeF size)
    : m_scene(scene),
      m_grid(scene.picture->grid),
      m_size(size),
      m_plot(QRectF({}, size).adjusted(labelWidth(m_grid), 0, -8, -kLine - 3)),
      m_up(scene.marks->up),
      m_right{m_up.y, -m_up.x, 0},
      m_gridMiddle(Vec3d{m_grid.xMin, m_grid.yMin, 0} + extent() / 2),
      m_scale(scene.viewport.zoom * std::max(1e-9, std::min(m_plot.width() / turnedExtent().width(),
                                                            m_plot.height() / turnedExtent().height()))) {}

Vec3d MapPainter::extent() const {
  return {m_grid.columns * m_grid.cell, m_grid.rows * m_grid.cell, 0};
}

QSizeF MapPainter::turnedExtent() const {
  return {std::abs(dot(extent(), m_right)), std::abs(dot(extent(), m_up))};
}

QPointF MapPainter::toScreen(Vec3d place) const {
  const Vec3d offset = place - m_gridMiddle - m_scene.viewport.pan;
  return m_plot.center() + QPointF(dot(offset, m_right), -dot(offset, m_up)) * m_scale;
}

QPolygonF MapPainter::toScreen(const std::vector<Vec3d>& places) const {
  QPolygonF points;
  points.reserve(static_cast<qsizetype>(places.size()));
  for (const Vec3d& place : places) points << toScreen(place);
  return points;
}

Vec3d MapPainter::toMap(QPointF point) const {
  const QPointF offset = (point - m_plot.center()) / m_scale;
  return m_gridMiddle + m_scene.viewport.pan + m_right * offset.x() - m_up * offset.y();
}

std::optional<Vec3d> MapPainter::placeAt(QPointF point) const {
  if (m_scene.picture->isSheet || !m_plot.contains(point)) return std::nullopt;
  return toMap(point);
}

TileLayout MapPainter::sheetLayout() const {
  return {m_scene.picture->tiles.size(), turnedExtent(), QRectF({}, m_size).adjusted(6, 0, -6, 0), 2};
}

std::optional<std::size_t> MapPainter::tileAt(QPointF point) const {
  return m_scene.picture->isSheet ? sheetLayout().tileAt(point) : std::nullopt;
}

void MapPainter::drawRaster(QPainter& painter, const Raster& raster, QPointF middle, double scale) const {
  const QSizeF size = turnedExtent() * scale;
  painter.fillRect(QRectF(middle - QPointF(size.width(), size.height()) / 2, size) & QRectF({}, m_size),
                   emptyBrush());
  // Its colours are opaque or all zero, so they are premultiplied already.
  const QImage image(reinterpret_cast<const uchar*>(raster.pixels.data()), raster.columns, raster.rows,
                     QImage::Format_RGBA8888_Premultiplied);
  drawOverGrid(painter, image, middle, scale);
}

void MapPainter::drawOverGrid(QPainter& painter, const QImage& image, QPointF middle, double scale) const {
  painter.save();
  // Cells that are smaller than a pixel blend, and larger ones stay square.
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        scale * extent().x * painter.device()->devicePixelRatioF() < image.width());
  painter.setTransform(QTransform(m_right.x * scale, -m_up.x * scale, m_right.y * scale, -m_up.y * scale,
                                  middle.x(), middle.y()),
                       true);
  painter.drawImage(QRectF(-extent().x / 2, -extent().y / 2, extent().x, extent().y), image);
  painter.restore();
}

void MapPainter::drawSheet(QPainter& painter) const {
  const TileLayout layout = sheetLayout();
  for (std::size_t i = 0; i < m_scene.picture->tiles.size(); ++i) {
    const QRectF area = layout.at(i);
    drawRaster(painter, m_scene.picture->tiles[i], area.center(), area.width() / turnedExtent().width());
    if (area.width() < 34) continue;
    const QString number = QString::number(i);
    const QRectF plate(area.topLeft(),
                       QSizeF(painter.fontMetrics().horizontalAdvance(number) + 4, kLine - 2));
    painter.fillRect(plate, veil(200));
    painter.setPen(theme().text);
    painter.drawText(plate, Qt::AlignCenter, number);
  }
}

void MapPainter::drawAxes(QPainter& painter) const {
  const double step = roundLengthBelow(std::max(90.0, 3 * m_plot.left()) / m_scale);
  const Vec3d first = toMap(m_plot.bottomLeft());
  const Vec3d last = toMap(m_plot.topRight());
  const QRectF leftTitle(0, 0, m_plot.left() - 3, kLine);
  const QRectF bottomTitle(m_plot.right() - 30, m_plot.bottom() + 3, 30, kLine);
  painter.setPen(theme().text);
  painter.drawText(leftTitle, Qt::AlignRight, axisTitle(m_up));
  painter.drawText(bottomTitle, Qt::AlignRight, axisTitle(m_right));
  painter.setPen(theme().muted);
  for (const bool upright : {false, true}) {
    const Vec3d signedAxis = upright ? m_up : m_right;
    const Vec3d axis{std::abs(signedAxis.x), std::abs(signedAxis.y), 0};
    const auto [low, high] = std::minmax({dot(first, axis), dot(last, axis)});
    // So far out that a double cannot tell one tick from the next.
    if (!(std::max(std::abs(low), std::abs(high)) / step < 0x1p52)) continue;
    for (auto i = std::llround(std::ceil(low / step - 1e-6)); static_cast<double>(i) <= high / step + 1e-6;
         ++i) {
      const double value = static_cast<double>(i) * step;
      const QPointF at = toScreen(axis * value);
      const QPointF foot = upright ? QPointF(m_plot.left(), at.y()) : QPointF(at.x(), m_plot.bottom());
      painter.drawLine(foot, foot + (upright ? QPointF(-3, 0) : QPointF(0, 3)));
      const QString text = toQt(formatNumber(value, 10));
      const double width = painter.fontMetrics().horizontalAdvance(text) + 1;
      const QRectF box(foot + (upright ? QPointF(-5 - width, -kLine / 2) : QPointF(-width / 2, 3)),
                       QSizeF(width, kLine));
      if (!box.intersects(upright ? leftTitle : bottomTitle) && box.right() < m_size.width())
        painter.drawText(box, Qt::AlignCenter, text);
    }
  }
}

void MapPainter::drawRings(QPainter& painter, Vec3d sensor) const {
  const double reach = std::max(extent().x, extent().y) / 2;
  const double step = roundLengthBelow(reach / (m_plot.height() < 260 ? 1.9 : 3.9));
  const QPointF centre = toScreen(sensor);
  for (int ring = 1; ring * step <= reach * 1.001; ++ring) {
    const double radius = ring * step * m_scale;
    painter.setBrush(Qt::NoBrush);
    // A light line beside a dark one shows on any colour.
    for (const auto& [colour, more] : {std::pair(QColor(0, 0, 0, 70), 1), {QColor(255, 255, 255, 90), 0}}) {
      painter.setPen(QPen(colour, 1));
      painter.drawEllipse(centre, radius + more, radius + more);
    }
    if (step * m_scale < 36) continue;  // The labels would run into each other.
    const QString text = toQt(formatNumber(ring * step) + " m");
    QRectF plate(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, kLine - 1);
    plate.moveCenter(centre + QPointF(1, 1) * radius / std::sqrt(2.0));
    painter.fillRect(plate, veil(190));
    painter.setPen(theme().text);
    painter.drawText(plate, Qt::AlignCenter, text);
  }
}

void MapPainter::drawPoints(QPainter& painter) const {
  // Only the highest in each small square is drawn, on a shadow, so that the map shows between them.
  const double size = m_scale < 12 ? 1.5 : 2;
  const double pitch = 2.5 * size;
  const auto columns = static_cast<std::size_t>(m_size.width() / pitch) + 1;
  std::vector<bool> taken(columns * (static_cast<std::size_t>(m_size.height() / pitch) + 1));
  const auto& points = m_scene.marks->points;
  for (std::size_t i = points.size(); i-- > 0;) {
    const QPointF at = toScreen(points[i].first);
    if (!m_plot.contains(at) || at.x() < 0 || at.y() < 0) continue;
    const std::size_t square =
        static_cast<std::size_t>(at.y() / pitch) * columns + static_cast<std::size_t>(at.x() / pitch);
    if (square >= taken.size() || taken[square]) continue;
    taken[square] = true;
    const QRectF dot(at - QPointF(size, size) / 2, QSizeF(size, size));
    painter.fillRect(dot.translated(1, 1), QColor(0, 0, 0, 170));
    painter.fillRect(dot, toQt(points[i].second));
  }
}

void MapPainter::drawMarks(QPainter& painter) const {
  constexpr std::size_t kMostLabels = 60;
  const MapMarks& marks = *m_scene.marks;
  if (const Raster& overlay = marks.overlay; !overlay.pixels.empty())
    drawOverGrid(painter,
                 {reinterpret_cast<const uchar*>(overlay.pixels.data()), overlay.columns, overlay.rows,
                  QImage::Format_RGBA8888},
                 toScreen(m_gridMiddle), m_scale);
  drawPoints(painter);
  painter.setRenderHint(QPainter::Antialiasing);

  for (const Stroke& wedge : marks.wedges) {
    painter.setPen(QPen(QColor(0, 0, 0, 110), 2.4));
    painter.drawPolyline(toScreen(wedge.points));
    QColor colour = toQt(wedge.colour);
    painter.setPen(QPen(colour, 1));
    colour.setAlpha(28);
    painter.setBrush(colour);
    painter.drawPolygon(toScreen(wedge.points));
  }
  if (marks.sensor) drawRings(painter, *marks.sensor);
  for (const Stroke& part : marks.vehicle) drawRimmed(painter, toScreen(part.points), toQt(part.colour));
  QRegion tagged;
  for (const Stroke& box : marks.boxes) {
    const QPolygonF outline = toScreen(box.points);
    drawRimmed(painter, outline, toQt(box.colour));
    if (m_scale > 8 || (marks.boxes.size() <= kMostLabels && m_plot.height() > 260))
      drawTag(painter, outline.boundingRect().topRight() + QPointF(2, 0), toQt(box.label), toQt(box.colour),
              tagged);
  }
}

void MapPainter::draw(QPainter& painter) const {
  painter.save();
  painter.setFont(smallFont());
  if (m_scene.picture->isSheet) {
    drawSheet(painter);
  } else {
    drawAxes(painter);
    painter.setClipRect(m_plot, Qt::IntersectClip);
    painter.fillRect(m_plot, theme().scene);
    drawRaster(painter, m_scene.picture->tiles[0], toScreen(m_gridMiddle), m_scale);
    drawMarks(painter);
  }
  painter.restore();
}

void MapPainter::draw(QPainter& painter, const BevProbe& probe) const {
  constexpr double kRing = 7;
  if (m_scene.picture->isSheet) return;
  painter.save();
  painter.setClipRect(m_plot, Qt::IntersectClip);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Stroke& stroke : probe.strokes)
    drawRimmed(painter, toScreen(stroke.points), toQt(stroke.colour), 1.6);
  for (const Dots& dots : probe.dots) {
    const QPolygonF points = toScreen(dots.points);
    for (const QPen& pen : {QPen(Qt::black, 2 * dots.pixels + 1, Qt::SolidLine, Qt::RoundCap),
                            QPen(toQt(dots.colour), 2 * dots.pixels - 1, Qt::SolidLine, Qt::RoundCap)}) {
      painter.setPen(pen);
      painter.drawPoints(points);
    }
  }
  if (probe.cell && m_grid.cell * m_scale < kRing) drawRing(painter, toScreen(*probe.cell), kRing);
  painter.restore();
}

}  // namespace voxelscope
