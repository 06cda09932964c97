#pragma once

#include "core/display/layer.hpp"

#include <QWidget>

namespace voxelscope {

void drawColourBar(QPainter& painter, ColourMap map, const QRectF& bar);

/// Draws a scale's labels along the top of `area`, leaving out those that would collide.
void drawTicks(QPainter& painter, const ColourScale& scale, const QRectF& area);

/// Says what a picture's colours mean. Its height is fixed, so that the pictures above stay alike.
class LegendStrip : public QWidget {
public:
  LegendStrip();
  void setLegend(Legend legend);
  /// Swatches alone, in as many lines as they need at this width.
  void setKey(std::vector<Swatch> swatches, int width);
  const Legend& legend() const { return m_legend; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  double swatchesWidth() const;
  /// The top left of each, wrapped into lines.
  std::vector<QPointF> placeSwatches(const QRectF& area) const;
  void drawSwatches(QPainter& painter, const QRectF& area) const;

  Legend m_legend;
  bool m_keyOnly = false;
};

}  // namespace voxelscope
