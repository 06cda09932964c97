#include "widgets/charts/histogram_chart.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {

HistogramChart::HistogramChart() {
  setMinimumHeight(64);
}

void HistogramChart::setHistogram(Histogram histogram) {
  m_histogram = std::move(histogram);
  update();
}

QRectF HistogramChart::plotArea() const {
  return QRectF(rect()).adjusted(62, 7, -1, -18);
}

void HistogramChart::paintEvent(QPaintEvent*) {
  const auto& counts = m_histogram.counts;
  if (counts.empty()) return;
  QPainter painter(this);
  painter.setFont(smallFont());
  const QRectF plot = plotArea();
  const std::size_t tallest = *std::max_element(counts.begin(), counts.end());
  // The axis starts at half a voxel, so that a count of one has height.
  const auto heightOf = [&](std::size_t count) {
    return count == 0 ? 0
                      : plot.height() * std::log(2.0 * static_cast<double>(count)) /
                            std::log(2.0 * static_cast<double>(tallest));
  };

  double lastLabelY = height() + 100;
  for (std::size_t count = 1; count <= tallest; count *= 10) {
    const double y = plot.bottom() - heightOf(count);
    painter.setPen(theme().control);
    painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y));
    if (lastLabelY - y < 13) continue;
    lastLabelY = y;
    painter.setPen(theme().muted);
    painter.drawText(QRectF(0, y - 7, plot.left() - 5, 14), Qt::AlignRight | Qt::AlignVCenter,
                     toQt(count == 1 ? "1 voxel" : formatCount(count)));
  }

  const auto bins = static_cast<double>(counts.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double position = static_cast<double>(bin) / bins;
    const QRectF bar(plot.left() + position * plot.width(), plot.bottom() - heightOf(counts[bin]),
                     plot.width() / bins - 1, heightOf(counts[bin]));
    painter.fillRect(bar, toQt(colourAt(m_histogram.scale.map, position + 0.5 / bins)));
  }
  painter.setPen(theme().muted);
  painter.drawLine(plot.bottomLeft(), plot.bottomRight());
  drawTicks(painter, m_histogram.scale, plot.translated(0, plot.height()));
}

bool HistogramChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || m_histogram.counts.empty()) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto bins = static_cast<double>(m_histogram.counts.size());
  const double bin =
      std::clamp(std::floor((help->x() - plotArea().left()) / plotArea().width() * bins), 0.0, bins - 1);
  const auto edge = [&](double index) {
    return formatDegrees(index == 0 ? 0 : m_histogram.scale.valueAt(index / bins));
  };
  QToolTip::showText(help->globalPos(),
                     toQt(formatCount(m_histogram.counts[static_cast<std::size_t>(bin)], "voxel") + " from " +
                          edge(bin) + " to " + edge(bin + 1)),
                     this);
  return true;
}

}  // namespace voxelscope
