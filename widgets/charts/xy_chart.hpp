#pragma once

#include <QWidget>
#include <functional>
#include <optional>

namespace voxelscope {

struct ChartPoint {
  double x;
  double y;
  QString tooltip = {};
  /// Given when it is clicked; a point with none cannot be.
  std::optional<std::size_t> id = {};
};

struct ChartSeries {
  /// A trace is a line with no dots. Bars must be evenly spaced.
  // GCC takes a scoped name for a shadow of the type Trace.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
  enum class Style { Dots, Rings, Line, LargeRings, Bars, Trace };
#pragma GCC diagnostic pop

  /// With none it is left out of the key.
  QString name;
  QColor colour;
  Style style = Style::Line;
  /// One that is not finite breaks a line.
  std::vector<ChartPoint> points = {};
};

struct ChartAxis {
  QString title;
  std::function<std::string(double)> format;
  /// Otherwise it is linear and marks whole numbers.
  bool logarithmic = true;
  /// For a linear y axis.
  bool fromZero = false;
};

struct Chart {
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series = {};
  /// A vertical line.
  std::optional<double> marker = {};
  /// Shown while there are no points.
  QString whenEmpty = {};
};

/// Colours for series that have no meaning of their own, apart for all kinds of colour vision.
QColor seriesColour(std::size_t index);

class XyChart : public QWidget {
  Q_OBJECT
public:
  XyChart();
  void setChart(Chart chart);
  const Chart& chart() const { return m_chart; }
  QPointF positionOf(const ChartPoint& point) const;

signals:
  void chosen(std::size_t id);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

private:
  QRectF plotArea() const;
  const ChartPoint* pointAt(QPointF position) const;
  void drawAxes(QPainter& painter) const;
  void drawKey(QPainter& painter) const;
  void drawSeries(QPainter& painter, const ChartSeries& series) const;

  Chart m_chart;
  /// Of the data with a margin, after the logarithm where there is one.
  QRectF m_bounds;
};

}  // namespace voxelscope
