#pragma once

#include "core/normals/display/choices.hpp"
#include "core/normals/display/error_histogram.hpp"

#include <QWidget>

namespace voxelscope {

/// Dragging over it chooses a range of angles, and so does a click on one bar. A click within the range drops
/// it. So do the arrow keys, with Shift to widen it, and Backspace.
class HistogramChart : public QWidget {
  Q_OBJECT
public:
  HistogramChart();
  /// Does not emit highlighted().
  void setHighlight(std::optional<AngleRange> range);
  void setHistogram(Histogram histogram);
  const Histogram& histogram() const { return m_histogram; }

signals:
  void highlighted(std::optional<voxelscope::AngleRange> range);

protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

private:
  QRectF plotArea() const;

  std::size_t binAt(double x) const;

  Histogram m_histogram;
  std::optional<AngleRange> m_highlight;
  QPointF m_pressedAt;
};

}  // namespace voxelscope
