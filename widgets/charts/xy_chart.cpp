#include "widgets/charts/xy_chart.hpp"

#include "core/display/colour_scale.hpp"
#include "core/display/orbit_camera.hpp"
#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {
namespace {

constexpr double kLine = 15;

double scaled(const ChartAxis& axis, double value) {
  return axis.logarithmic ? std::log10(value) : value;
}

bool drawable(QPointF point) {
  return std::isfinite(point.x() + point.y());
}

/// At most about `most` round values between two scaled ends.
std::vector<double> ticksOf(const ChartAxis& axis, double low, double high, double most) {
  std::vector<double> ticks;
  if (axis.logarithmic && high - low > 0.7) {
    const std::vector<double> factors =
        2.2 * (high - low) <= most ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
    const int stride = static_cast<int>(std::ceil((high - low) / most));
    for (int decade = static_cast<int>(std::floor(low)); decade <= high; decade += stride) {
      for (const double factor : factors) ticks.push_back(factor * std::pow(10, decade));
    }
  } else {
    const double first = axis.logarithmic ? std::pow(10, low) : low;
    const double last = axis.logarithmic ? std::pow(10, high) : high;
    const double step = std::max(roundLengthBelow(2.2 * (last - first) / most), axis.logarithmic ? 0.0 : 1.0);
    for (auto i = std::llround(std::ceil(first / step)); static_cast<double>(i) * step <= last; ++i)
      ticks.push_back(static_cast<double>(i) * step);
  }
  std::erase_if(ticks,
                [&](double tick) { return !(scaled(axis, tick) >= low && scaled(axis, tick) <= high); });
  return ticks;
}

void drawMark(QPainter& painter, const ChartSeries& series, QPointF at) {
  using enum ChartSeries::Style;
  const bool hollow = series.style == Rings || series.style == LargeRings;
  const double radius = series.style == LargeRings ? 6.5 : (series.points.size() > 150 ? 1.5 : 3);
  painter.setPen(hollow ? QPen(series.colour, series.style == Rings ? 1 : 1.6) : QPen(Qt::NoPen));
  painter.setBrush(hollow ? QBrush() : QBrush(series.colour));
  painter.drawEllipse(at, radius, radius);
}

}  // namespace

QColor seriesColour(std::size_t index) {
  return toQt(distinctColour(index));
}

XyChart::XyChart() {
  setMinimumSize(220, 110);
}

void XyChart::setChart(Chart chart) {
  m_chart = std::move(chart);
  QPolygonF all;
  for (const ChartSeries& series : m_chart.series) {
    for (const ChartPoint& point : series.points) {
      if (const QPointF at(scaled(m_chart.x, point.x), scaled(m_chart.y, point.y)); drawable(at)) all << at;
    }
  }
  if (m_chart.y.fromZero && !all.isEmpty()) all << QPointF(all[0].x(), 0);
  const QRectF tight = all.boundingRect();
  const double sideways = std::max(0.04 * tight.width(), 0.03);
  const double upwards = std::max(0.08 * tight.height(), 0.03);
  m_bounds = all.isEmpty() ? QRectF()
                           : tight.adjusted(-sideways, m_chart.y.fromZero ? 0 : -upwards, sideways, upwards);
  update();
}

QRectF XyChart::plotArea() const {
  return QRectF(rect()).adjusted(54, kLine + 6, -10, -2 * kLine - 1);
}

QPointF XyChart::positionOf(const ChartPoint& point) const {
  const QRectF plot = plotArea();
  return {plot.left() + plot.width() * (scaled(m_chart.x, point.x) - m_bounds.left()) / m_bounds.width(),
          plot.bottom() - plot.height() * (scaled(m_chart.y, point.y) - m_bounds.top()) / m_bounds.height()};
}

void XyChart::drawAxes(QPainter& painter) const {
  const QRectF plot = plotArea();
  const auto drawTick = [&](const QLineF& line, const QRectF& box, int alignment, const std::string& text) {
    painter.setPen(theme().control);
    painter.drawLine(line);
    painter.setPen(theme().muted);
    if (painter.boundingRect(box, alignment, toQt(text)).right() <= width())
      painter.drawText(box, alignment, toQt(text));
  };
  for (const double tick : ticksOf(m_chart.x, m_bounds.left(), m_bounds.right(), plot.width() / 62)) {
    const double x = positionOf({tick, 1}).x();
    drawTick({x, plot.top(), x, plot.bottom()}, {x - 45, plot.bottom() + 1, 90, kLine}, Qt::AlignCenter,
             m_chart.x.format(tick));
  }
  for (const double tick : ticksOf(m_chart.y, m_bounds.top(), m_bounds.bottom(), plot.height() / 19)) {
    const double y = positionOf({1, tick}).y();
    drawTick({plot.left(), y, plot.right(), y}, {0, y - 7, plot.left() - 5, 14},
             Qt::AlignRight | Qt::AlignVCenter, m_chart.y.format(tick));
  }
  painter.setPen(theme().muted);
  painter.drawLine(plot.bottomLeft(), plot.bottomRight());
  painter.drawText(QRectF(plot.left(), height() - kLine, plot.width(), kLine), Qt::AlignCenter,
                   m_chart.x.title);
  painter.drawText(QRectF(0, 0, width(), kLine), Qt::AlignVCenter, m_chart.y.title);
}

void XyChart::drawKey(QPainter& painter) const {
  const double taken = painter.fontMetrics().horizontalAdvance(m_chart.y.title) + 16;
  const auto widthOf = [&](const ChartSeries& series) {
    return painter.fontMetrics().horizontalAdvance(series.name) + 26.0;
  };
  double wanted = 0;
  for (const ChartSeries& series : m_chart.series)
    wanted += series.points.empty() || series.name.isEmpty() ? 0 : widthOf(series);
  const double squeeze = std::min(1.0, (width() - taken) / wanted);
  double x = width() - wanted * squeeze;
  for (const ChartSeries& series : m_chart.series) {
    if (series.points.empty() || series.name.isEmpty()) continue;
    const QRectF box(x + 18, 0, widthOf(series) * squeeze - 19, kLine);
    drawMark(painter, series, {x + 7, kLine / 2 + 0.5});
    painter.setPen(theme().muted);
    painter.drawText(
        box, Qt::AlignVCenter,
        painter.fontMetrics().elidedText(series.name, Qt::ElideRight, static_cast<int>(box.width())));
    x += widthOf(series) * squeeze;
  }
}

void XyChart::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setPen(theme().muted);
  if (m_bounds.isNull())
    return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_chart.whenEmpty);
  painter.setFont(smallFont());
  drawAxes(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  drawKey(painter);
  if (const double x = positionOf({m_chart.marker.value_or(NAN), 1}).x();
      x >= plotArea().left() && x <= plotArea().right()) {
    painter.setPen(QPen(theme().text, 1, Qt::DashLine));
    painter.drawLine(QPointF(x, plotArea().top()), QPointF(x, plotArea().bottom()));
  }
  for (const ChartSeries& series : m_chart.series) drawSeries(painter, series);
}

void XyChart::drawSeries(QPainter& painter, const ChartSeries& series) const {
  using enum ChartSeries::Style;
  const double bar =
      std::clamp(plotArea().width() / static_cast<double>(series.points.size()) - 1.5, 1.0, 16.0);
  QPointF last(NAN, NAN);
  for (const ChartPoint& point : series.points) {
    const QPointF at = positionOf(point);
    painter.setPen(QPen(series.colour, series.style == Trace ? 1 : 1.6));
    if ((series.style == Line || series.style == Trace) && drawable(last + at)) painter.drawLine(last, at);
    last = at;
    if (!drawable(at) || series.style == Trace) continue;
    if (series.style == Bars) {
      painter.fillRect(QRectF(at.x() - bar / 2, at.y(), bar, plotArea().bottom() - at.y()), series.colour);
    } else {
      drawMark(painter, series, at);
    }
  }
}

const ChartPoint* XyChart::pointAt(QPointF position) const {
  const ChartPoint* nearest = nullptr;
  double reach = 12;
  for (const ChartSeries& series : m_chart.series) {
    for (const ChartPoint& point : series.points) {
      if (const double distance = QLineF(position, positionOf(point)).length(); distance < reach)
        std::tie(nearest, reach) = std::pair(&point, distance);
    }
  }
  return nearest;
}

void XyChart::mousePressEvent(QMouseEvent* event) {
  const ChartPoint* point = pointAt(event->position());
  if (const auto id = point != nullptr ? point->id : std::nullopt) emit chosen(*id);
}

bool XyChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const ChartPoint* point = pointAt(help->pos());
  if (point == nullptr) return QWidget::event(event);
  QToolTip::showText(help->globalPos(), plainTooltip(point->tooltip), this);
  return true;
}

}  // namespace voxelscope
