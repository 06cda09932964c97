#include "widgets/charts/vector_chart.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/theme/theme.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace voxelscope {
namespace {

constexpr std::size_t kMostNumbers = 4;
constexpr double kLine = 14;

}  // namespace

VectorChart::VectorChart() {
  setFixedHeight(38);
}

void VectorChart::setVectors(Vectors vectors, std::vector<MapChannel> channels) {
  m_vectors = std::move(vectors);
  m_channels = std::move(channels);
  m_channels.resize(length());
  update();
}

QRectF VectorChart::plotArea() const {
  return length() <= kMostNumbers ? QRectF(rect()) : QRectF(rect()).adjusted(44, 2, -48, -2);
}

QString VectorChart::valuesOf(std::size_t channel, int digits) const {
  const MapChannel& about = m_channels[channel];
  QStringList values;
  for (const std::vector<float>& side : m_vectors) {
    if (channel >= side.size()) continue;
    values << (side[channel] == about.unknown ? "unknown"
                                              : toQt(formatNumber(side[channel], digits) + about.unit));
  }
  values.removeDuplicates();
  return values.join("; B ");
}

void VectorChart::drawNumbers(QPainter& painter) const {
  const double step = width() / static_cast<double>(kMostNumbers);
  for (std::size_t i = 0; i < length(); ++i) {
    const auto write = [&](double top, const QColor& ink, const QString& text) {
      painter.setPen(ink);
      painter.drawText(QRectF(step * static_cast<double>(i), top, step, kLine), Qt::AlignVCenter,
                       painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(step) - 4));
    };
    write(3, theme().muted,
          toQt(m_channels[i].name.empty() ? channelTitle(m_channels, i) : m_channels[i].name));
    write(5 + kLine, theme().text, valuesOf(i, 3));
  }
}

void VectorChart::drawBars(QPainter& painter) const {
  double low = 0;
  double high = 0;
  for (const std::vector<float>& side : m_vectors) {
    for (const double value : side) {
      if (std::isfinite(value)) std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
    }
  }
  const QRectF plot = plotArea();
  const auto heightOf = [&](double value) {
    return plot.bottom() - (high > low ? plot.height() * (value - low) / (high - low) : 0);
  };
  const double step = plot.width() / static_cast<double>(length());
  const double bar = step > 3 ? step - 1 : std::max(step, 1.0);
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t i = 0; i < m_vectors[side].size(); ++i) {
      const double x = plot.left() + step * static_cast<double>(i);
      const double y = heightOf(m_vectors[side][i]);
      if (!std::isfinite(m_vectors[side][i])) {
        painter.fillRect(QRectF(x, plot.top(), bar, plot.height()), toQt(kNotFiniteColour));
      } else {
        painter.fillRect(
            side == 0 ? QRectF(x, y, bar, heightOf(0) - y).normalized() : QRectF(x, y - 0.75, bar, 1.5),
            seriesColour(side));
      }
    }
    const QRectF key(plot.right() + 8, plot.top() + kLine * static_cast<double>(side), 40, kLine);
    painter.setPen(seriesColour(side));
    if (!m_vectors[side].empty() && !m_vectors[1].empty())
      painter.drawText(key, Qt::AlignVCenter, side == 0 ? "A bars" : "B ticks");
  }
  painter.setPen(theme().muted);
  const QRectF axis(0, 0, plot.left() - 5, height());
  painter.drawText(axis, Qt::AlignRight | Qt::AlignTop, QString::number(high, 'g', 2));
  painter.drawText(axis, Qt::AlignRight | Qt::AlignBottom, QString::number(low, 'g', 2));
}

void VectorChart::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setFont(smallFont());
  length() <= kMostNumbers ? drawNumbers(painter) : drawBars(painter);
}

bool VectorChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const double place = (help->x() - plotArea().left()) / plotArea().width() *
                       static_cast<double>(std::max(length(), kMostNumbers));
  if (place < 0 || place >= static_cast<double>(length())) return QWidget::event(event);
  const auto channel = static_cast<std::size_t>(place);
  QToolTip::showText(help->globalPos(),
                     plainTooltip(toQt(channelTitle(m_channels, channel)) + ": " + valuesOf(channel, 9)),
                     this);
  return true;
}

}  // namespace voxelscope
