#include "widgets/theme/painting.hpp"

#include "widgets/theme/theme.hpp"

#include <QApplication>

namespace voxelscope {
namespace {

std::array<QPen, 2> rimmedPens(const QColor& colour, double width) {
  return {QPen(QColor(10, 11, 14, 200), width + 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin),
          QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)};
}

}  // namespace

QColor veil(int alpha) {
  QColor colour = theme().scene;
  colour.setAlpha(alpha);
  return colour;
}

QBrush emptyBrush() {
  constexpr int kPitch = 5;
  QImage tile(kPitch, kPitch, QImage::Format_RGB32);
  tile.fill(theme().scene);
  for (int i = 0; i < kPitch; ++i) tile.setPixelColor(i, kPitch - 1 - i, theme().border);
  return tile;
}

void drawCaption(QPainter& painter, const QRectF& area, const QString& text, int alignment,
                 const QColor& ink) {
  const int flags = alignment | Qt::TextWordWrap;
  painter.setPen(Qt::NoPen);
  painter.setBrush(veil(232));
  painter.drawRoundedRect(
      QFontMetricsF(painter.font()).boundingRect(area, flags, text).adjusted(-6, -3, 6, 3), 4, 4);
  painter.setPen(ink);
  painter.drawText(area, flags, text);
}

void drawMessage(QPainter& painter, const QRectF& area, const QString& message) {
  if (message.isEmpty()) return;
  painter.fillRect(area, veil(140));
  painter.setFont(QApplication::font());
  drawCaption(painter, area.adjusted(12, 8, -12, -8), message, Qt::AlignCenter, theme().text);
}

void drawRimmed(QPainter& painter, const QPolygonF& line, const QColor& colour, double width) {
  for (const QPen& pen : rimmedPens(colour, width)) {
    painter.setPen(pen);
    painter.drawPolyline(line);
  }
}

void drawRing(QPainter& painter, QPointF centre, double radius) {
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : rimmedPens(Qt::white, 1.6)) {
    painter.setPen(pen);
    painter.drawEllipse(centre, radius, radius);
  }
}

void drawTag(QPainter& painter, QPointF foot, const QString& text, const QColor& colour, QRegion& taken) {
  const QSizeF size(painter.fontMetrics().horizontalAdvance(text) + 4, painter.fontMetrics().height());
  QRect plate = QRectF(foot - QPointF(0, size.height()), size).toRect();
  for (int moves = 0; moves < 2 && taken.intersects(plate); ++moves) plate.translate(0, -plate.height());
  if (taken.intersects(plate)) return;
  taken += plate;
  painter.fillRect(plate, QColor(0, 0, 0, 170));
  painter.setPen(colour);
  painter.drawText(plate, Qt::AlignCenter, text);
}

}  // namespace voxelscope
