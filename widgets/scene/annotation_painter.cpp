#include "widgets/scene/annotation_painter.hpp"

#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>
#include <QPainterPath>

namespace voxelscope {
namespace {

const QColor kRim(10, 11, 14, 200);

QPen penOf(const QColor& colour, double width, Qt::PenStyle style = Qt::SolidLine) {
  return {colour, width, style, Qt::RoundCap, Qt::RoundJoin};
}

}  // namespace

std::vector<QPolygonF> AnnotationPainter::project(const std::vector<Vec3d>& points) const {
  const auto ahead = [this](Vec3d point) {
    return dot(m_camera.eye() - point, m_camera.backward()) - m_camera.nearClip() -
           0.001 * std::abs(m_camera.nearClip());
  };
  std::vector<QPolygonF> lines(1);
  const auto add = [&](Vec3d point) {
    if (const auto at = m_camera.project(point, m_viewport)) lines.back() << QPointF(at->x, at->y);
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double now = ahead(points[i]);
    if (const double before = i > 0 ? ahead(points[i - 1]) : now; (before < 0) != (now < 0)) {
      if (before < 0) lines.emplace_back();
      add(points[i - 1] + (points[i] - points[i - 1]) * (before / (before - now)));
    }
    if (now >= 0) add(points[i]);
  }
  std::erase_if(lines, [](const QPolygonF& line) { return line.size() < 2; });
  return lines;
}

void AnnotationPainter::draw(const Stroke& stroke) const {
  using enum Stroke::Style;
  QColor colour = toQt(stroke.colour);
  const double width = stroke.style == Arrow ? 2.2 : 1.2;
  for (const QPolygonF& line : project(stroke.points)) {
    if (stroke.style == Filled) {
      m_painter.setPen(penOf(colour, 1));
      m_painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 70));
      m_painter.drawPolygon(line);
      continue;
    }
    m_painter.setPen(penOf(kRim, width + 1.6));
    if (stroke.style != Dashed) m_painter.drawPolyline(line);
    m_painter.setPen(penOf(colour, width, stroke.style == Dashed ? Qt::DashLine : Qt::SolidLine));
    m_painter.drawPolyline(line);
    if (stroke.style == Arrow) drawArrowHead(line, stroke);
  }
}

void AnnotationPainter::drawArrowHead(const QPolygonF& shaft, const Stroke& stroke) const {
  const QPointF tip = shaft.back();
  const double length = QLineF(shaft.front(), tip).length();
  const QPointF along = length > 0.01 ? (tip - shaft.front()) / length : QPointF(0, -1);
  const QPointF across(-along.y(), along.x());
  const double size = std::min(8.0, length / 2);
  QPainterPath path;
  path.addPolygon(QPolygonF({tip + along * size / 3, tip - along * size + across * size / 2,
                             tip - along * size - across * size / 2}));
  path.closeSubpath();
  QFont bold = m_painter.font();
  bold.setBold(true);
  bold.setPixelSize(13);
  if (length > 12)
    path.addText(tip + across * (stroke.label == "A" ? -12 : 12) + QPointF(-4, 4), bold, toQt(stroke.label));
  m_painter.strokePath(path, penOf(kRim, 2.5));
  m_painter.fillPath(path, toQt(stroke.colour));
}

void AnnotationPainter::draw(const Ball& ball) const {
  // The outline is where the rays from the eye touch the sphere.
  const Vec3d toEye =
      m_camera.orthographic() ? m_camera.backward() * (1e4 * ball.radius) : m_camera.eye() - ball.centre;
  const double share = ball.radius / length(toEye);
  if (!(share < 1)) return;
  const Vec3d u = perpendicular(normalized(toEye)) * (ball.radius * std::sqrt(1 - share * share));
  draw(Stroke{ellipse(ball.centre + toEye * (share * share), u, cross(normalized(toEye), u)), ball.colour});
}

void AnnotationPainter::draw(const Dots& dots) const {
  m_painter.setPen(penOf(kRim, 0.7));
  m_painter.setBrush(toQt(dots.colour));
  for (const Vec3d& point : dots.points) {
    if (const auto at = m_camera.project(point, m_viewport))
      m_painter.drawEllipse(QPointF(at->x, at->y), dots.pixels, dots.pixels);
  }
}

void AnnotationPainter::drawMarker(Vec3d position, double pixels) const {
  if (const auto at = m_camera.project(position, m_viewport)) drawRing(m_painter, {at->x, at->y}, pixels);
}

void AnnotationPainter::draw(const Annotation& annotation) const {
  constexpr double kSmallestPixels = 14;
  const double pixels =
      annotation.extent * m_camera.pixelsPerMetre(length(m_camera.eye() - annotation.centre), m_viewport);
  // From afar it is a speck, which a ring leads the eye to. Close up, a veil lifts it off the picture.
  if (annotation.extent > 0 && pixels < kSmallestPixels) drawMarker(annotation.centre, kSmallestPixels + 2);
  if (annotation.dims)
    m_painter.fillRect(QRectF(0, 0, m_viewport.width, m_viewport.height),
                       veil(static_cast<int>(std::clamp(2 * (pixels - kSmallestPixels), 0.0, 95.0))));

  for (const Ball& ball : annotation.balls) draw(ball);
  const auto drawStrokes = [&](bool arrows) {
    for (const Stroke& stroke : annotation.strokes) {
      if ((stroke.style == Stroke::Style::Arrow) == arrows) draw(stroke);
    }
  };
  drawStrokes(false);
  for (Dots dots : annotation.dots) {
    if (annotation.extent > 0) dots.pixels *= std::clamp(pixels / 80, 0.3, 1.0);
    draw(dots);
  }
  drawStrokes(true);
}

}  // namespace voxelscope
