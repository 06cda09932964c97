#pragma once

#include <QPainter>

// Marks that read on top of any picture.
namespace voxelscope {

/// The scene's colour, partly clear.
QColor veil(int alpha);

/// Hatching, for where there is no value at all.
QBrush emptyBrush();

/// Text on a plate, placed within `area`.
void drawCaption(QPainter& painter, const QRectF& area, const QString& text, int alignment,
                 const QColor& ink);

/// Dims a picture and says why. An empty message does neither.
void drawMessage(QPainter& painter, const QRectF& area, const QString& message);

/// A line with a dark rim.
void drawRimmed(QPainter& painter, const QPolygonF& line, const QColor& colour, double width = 1.2);
void drawRing(QPainter& painter, QPointF centre, double radius);

/// Small text on a plate whose bottom left corner is at `foot`. It moves up to stay clear of `taken`, which
/// it joins, and is left out if it cannot.
void drawTag(QPainter& painter, QPointF foot, const QString& text, const QColor& colour, QRegion& taken);

}  // namespace voxelscope
