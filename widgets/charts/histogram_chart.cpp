#include "widgets/charts/histogram_chart.hpp"

#include "core/base/text.hpp"
#include "core/normals/display/choices.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {

HistogramChart::HistogramChart() {
  setMinimumHeight(56);
  setCursor(Qt::CrossCursor);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Histogram of the angles");
}

void HistogramChart::setHighlight(std::optional<AngleRange> range) {
  m_highlight = range;
  update();
}

std::size_t HistogramChart::binAt(double x) const {
  const auto bins = static_cast<double>(m_histogram.counts.size());
  return static_cast<std::size_t>(
      std::clamp((x - plotArea().left()) / plotArea().width() * bins, 0.0, bins - 1));
}

void HistogramChart::mousePressEvent(QMouseEvent* event) {
  if (m_histogram.counts.empty()) return;
  m_pressedAt = event->position();
  const std::size_t bin = binAt(m_pressedAt.x());
  const bool drops =
      event->button() != Qt::LeftButton || (m_highlight && m_histogram.overlaps(bin, *m_highlight));
  emit highlighted(drops ? std::nullopt : std::optional(m_histogram.rangeOf(bin, bin)));
}

void HistogramChart::mouseMoveEvent(QMouseEvent* event) {
  if (m_histogram.counts.empty() || event->buttons() != Qt::LeftButton ||
      std::abs(event->position().x() - m_pressedAt.x()) < 3)
    return;
  const auto [first, last] = std::minmax({binAt(m_pressedAt.x()), binAt(event->position().x())});
  emit highlighted(m_histogram.rangeOf(first, last));
}

void HistogramChart::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Backspace) return emit highlighted(std::nullopt);
  const bool left = event->key() == Qt::Key_Left;
  if (m_histogram.counts.empty() || (!left && event->key() != Qt::Key_Right)) return event->ignore();
  const std::size_t top = m_histogram.counts.size() - 1;
  std::vector<std::size_t> lit;
  for (std::size_t bin = 0; m_highlight && bin <= top; ++bin) {
    if (m_histogram.overlaps(bin, *m_highlight)) lit.push_back(bin);
  }
  std::size_t next = left ? top : 0;
  if (!lit.empty()) next = left ? std::max<std::size_t>(lit.front(), 1) - 1 : std::min(lit.back() + 1, top);
  if (lit.empty() || !event->modifiers().testFlag(Qt::ShiftModifier)) lit.assign(1, next);
  emit highlighted(m_histogram.rangeOf(std::min(lit.front(), next), std::max(lit.back(), next)));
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
  const std::size_t tallest = m_histogram.tallest();
  const auto heightOf = [&](std::size_t count) { return plot.height() * m_histogram.heightOf(count); };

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
    const bool lit = !m_highlight || m_histogram.overlaps(bin, *m_highlight);
    if (m_highlight && lit)
      painter.fillRect(QRectF(bar.left(), plot.top(), bar.width() + 1, plot.height()), theme().control);
    painter.fillRect(bar,
                     lit ? toQt(colourAt(m_histogram.scale.map, position + 0.5 / bins)) : theme().border);
  }
  painter.setPen(hasFocus() ? theme().accent : theme().muted);
  painter.drawLine(plot.bottomLeft(), plot.bottomRight());
  painter.setPen(theme().muted);
  drawTicks(painter, m_histogram.scale, plot.translated(0, plot.height()));
}

bool HistogramChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || m_histogram.counts.empty()) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const std::size_t bin = binAt(help->x());
  QToolTip::showText(help->globalPos(),
                     toQt(formatCount(m_histogram.counts[bin], "voxel") + " " +
                          rangeText(m_histogram.rangeOf(bin, bin)) + ". Drag to highlight a range in 3D."),
                     this);
  return true;
}

}  // namespace voxelscope
