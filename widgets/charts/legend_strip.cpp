#include "widgets/charts/legend_strip.hpp"

#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {
namespace {

constexpr double kLine = 15;
constexpr double kSwatch = 13;
constexpr double kGap = 9;

double widthOf(const Swatch& swatch) {
  return kSwatch + QFontMetricsF(smallFont()).horizontalAdvance(toQt(swatch.label));
}

}  // namespace

void drawColourBar(QPainter& painter, ColourMap map, const QRectF& bar) {
  QLinearGradient gradient(bar.topLeft(), bar.topRight());
  for (int stop = 0; stop <= 32; ++stop) gradient.setColorAt(stop / 32.0, toQt(colourAt(map, stop / 32.0)));
  painter.fillRect(bar, gradient);
}

void drawTicks(QPainter& painter, const ColourScale& scale, const QRectF& area) {
  std::vector<QRectF> taken;
  for (const Tick& tick : scale.ticks()) {
    const double x = area.left() + tick.position * area.width();
    QRectF box(0, area.top() + 2, painter.fontMetrics().horizontalAdvance(toQt(tick.label)) + 1, kLine);
    box.moveLeft(std::max(area.left(), std::min(x - box.width() / 2, area.right() - box.width())));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.top() + 2));
    if (std::any_of(taken.begin(), taken.end(), [&](const QRectF& other) { return other.intersects(box); }))
      continue;
    painter.drawText(box, Qt::AlignCenter, toQt(tick.label));
    taken.push_back(box.adjusted(-8, 0, 8, 0));
  }
}

LegendStrip::LegendStrip() {
  setFixedHeight(52);
}

void LegendStrip::setLegend(Legend legend) {
  m_legend = std::move(legend);
  // The strip has room for two lines, which a survey's classes can outnumber.
  QStringList lines;
  for (const Swatch& swatch : m_legend.swatches)
    lines << QString("<font color=%1>●</font> %2")
                 .arg(toQt(swatch.colour).name(), toQt(swatch.label).toHtmlEscaped());
  setToolTip(lines.size() > 4 ? lines.join("<br>") : QString());
  update();
}

double LegendStrip::swatchesWidth() const {
  double total = 0;
  for (const Swatch& swatch : m_legend.swatches) total += widthOf(swatch) + kGap;
  return std::max(0.0, total - kGap);
}

void LegendStrip::setKey(std::vector<Swatch> swatches, int width) {
  m_keyOnly = true;
  setLegend({{}, {}, std::move(swatches)});
  const std::vector<QPointF> places = placeSwatches(QRectF(0, 0, width, kLine));
  setFixedSize(width, places.empty() ? 0 : static_cast<int>(places.back().y() + kLine));
}

std::vector<QPointF> LegendStrip::placeSwatches(const QRectF& area) const {
  std::vector<QPointF> places;
  QPointF at = area.topLeft();
  for (const Swatch& swatch : m_legend.swatches) {
    if (at.x() > area.left() && at.x() + widthOf(swatch) > area.right() + 1)
      at = {area.left(), at.y() + kLine};
    places.push_back(at);
    at.rx() += widthOf(swatch) + kGap;
  }
  return places;
}

void LegendStrip::drawSwatches(QPainter& painter, const QRectF& area) const {
  const std::vector<QPointF> places = placeSwatches(area);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Swatch& swatch = m_legend.swatches[i];
    const QPointF at = places[i];
    painter.setPen(swatch.ring ? QPen(toQt(swatch.colour), 1.5) : QPen(theme().muted, 0.5));
    painter.setBrush(swatch.ring ? QBrush()
                                 : (swatch.colour.a == 0 ? emptyBrush() : QBrush(toQt(swatch.colour))));
    painter.drawEllipse(at + QPointF(4.5, kLine / 2), 4.5, 4.5);
    painter.setPen(theme().muted);
    painter.drawText(QRectF(at.x() + kSwatch, at.y(), area.width(), kLine), Qt::AlignVCenter,
                     toQt(swatch.label));
  }
}

void LegendStrip::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(smallFont());
  if (m_keyOnly) return drawSwatches(painter, QRectF(rect()).adjusted(1, 0, 0, 0));
  const QRectF area = QRectF(rect()).adjusted(9, 4, -9, 0);
  // With a colour bar below, the swatches share the title's line.
  const double beside = m_legend.scale ? std::min(swatchesWidth(), area.width()) : 0;
  const QRectF title(area.left(), area.top(), area.width() - beside - 4, kLine);
  painter.setPen(theme().text);
  painter.drawText(title, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(toQt(m_legend.title), Qt::ElideRight,
                                                    static_cast<int>(title.width())));
  drawSwatches(painter, m_legend.scale ? area.adjusted(area.width() - beside, 0, 0, 0)
                                       : area.adjusted(0, kLine + 1, 0, 0));
  if (!m_legend.scale) return;

  const QRectF bar(area.left(), area.top() + kLine + 3, area.width(), 9);
  drawColourBar(painter, m_legend.scale->map, bar);
  painter.setPen(theme().muted);
  drawTicks(painter, *m_legend.scale, bar.translated(0, bar.height()));
}

}  // namespace voxelscope
