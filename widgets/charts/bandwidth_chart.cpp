#include "widgets/charts/bandwidth_chart.hpp"

#include "core/base/text.hpp"
#include "widgets/charts/stage_colours.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {
namespace {

constexpr double kHeading = 16;
constexpr double kStep = 60;
constexpr double kRates = 92;
constexpr double kShare = 42;

}  // namespace

BandwidthChart::BandwidthChart() {
  setAccessibleName("Bandwidth");
  setToolTip(
      "<p>The input's and the result's bytes over each step's median time. That is the least a step can "
      "move, so one that works in scratch space moves more than is shown.</p>"
      "<p>A full bar is a large plain copy, measured on the same machine: pinned transfers for upload and "
      "download, and otherwise a copy within the GPU or the host, counting bytes read and written. Data that "
      "fits in a cache can beat it.</p>");
}

void BandwidthChart::setRows(const std::vector<TimingRow>& rows) {
  m_lines.clear();
  for (const TimingRow& row : rows) {
    if (row.side.isEmpty()) continue;
    Line line{row.side, row.backend, {}, row.timings ? "This study holds no bandwidths" : row.status};
    if (!row.timings || row.timings->bandwidths.empty()) {
      m_lines.push_back(line);
      continue;
    }
    for (const Bandwidth& bandwidth : row.timings->bandwidths) {
      line.bandwidth = bandwidth;
      m_lines.push_back(std::exchange(line, {}));
    }
  }
  update();
}

void BandwidthChart::drawRate(QPainter& painter, const Bandwidth& bandwidth, const QRectF& area) {
  painter.setPen(theme().muted);
  painter.drawText(area, Qt::AlignVCenter, toQt(bandwidth.what));
  const bool known = bandwidth.ceiling > 0;
  const double share = known ? bandwidth.achieved() / bandwidth.ceiling : 0;
  QRectF bar = area.adjusted(kStep, 3, -kRates - kShare, -3);
  if (bar.width() > 8) {
    painter.fillRect(bar, theme().window);
    bar.setWidth(std::max(1.0, bar.width() * std::min(share, 1.0)));
    if (known) painter.fillRect(bar, stageColour(bandwidth.what));
  }
  painter.drawText(
      area.adjusted(0, 0, -kShare, 0), Qt::AlignVCenter | Qt::AlignRight,
      toQt(formatNumber(bandwidth.achieved()) + (known ? " of " + formatNumber(bandwidth.ceiling) : "")));
  painter.setPen(theme().text);
  painter.drawText(area, Qt::AlignVCenter | Qt::AlignRight, known ? toQt(formatShare(share)) : "–");
}

void BandwidthChart::paintEvent(QPaintEvent*) {
  if (m_lines.empty()) return;
  QPainter painter(this);
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  painter.drawText(QRectF(0, 0, width(), kHeading), Qt::AlignVCenter | Qt::AlignRight,
                   "GB/s, of a plain copy's GB/s");
  double names = 0;
  for (const Line& line : m_lines)
    names = std::clamp(painter.fontMetrics().horizontalAdvance(line.backend) + 22.0, names, 110.0);
  QRectF area(0, kHeading, width(),
              std::min(24.0, std::floor((height() - kHeading) / static_cast<double>(m_lines.size()))));
  for (const Line& line : m_lines) {
    const auto write = [&](const QColor& ink, double left, double room, const QString& text) {
      painter.setPen(ink);
      painter.drawText(area.translated(left, 0), Qt::AlignVCenter,
                       painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(room)));
    };
    write(theme().accent, 0, 14, line.side);
    write(theme().text, 14, names - 16, line.backend);
    line.bandwidth ? drawRate(painter, *line.bandwidth, area.adjusted(names, 0, 0, 0))
                   : write(theme().muted, names, width() - names, line.status);
    area.translate(0, area.height());
  }
  const bool beatsTheCopy = std::ranges::any_of(m_lines, [](const Line& line) {
    return line.bandwidth && line.bandwidth->ceiling > 0 &&
           line.bandwidth->achieved() > 1.1 * line.bandwidth->ceiling;
  });
  if (beatsTheCopy && area.bottom() <= height()) {
    painter.setPen(theme().muted);
    painter.drawText(area, Qt::AlignVCenter | Qt::AlignRight,
                     "Data that fits in a cache can beat a large copy");
  }
}

}  // namespace voxelscope
