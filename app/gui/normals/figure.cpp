#include "app/gui/normals/figure.hpp"

#include "core/base/text.hpp"
#include "core/report/tables.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {
namespace {

constexpr int kWidth = 1500;
constexpr int kMargin = 12;
constexpr int kTitle = 26;
constexpr int kCaption = 150;

std::string captionOf(const NormalsReport& report, const DisplayChoices& choices) {
  std::vector<std::string> lines{report.input.cloud->name() + ", " +
                                 formatCount(report.input.cloud->points.size(), "point") + "."};
  for (std::size_t side = 0; side < std::min<std::size_t>(2, report.sides.size()); ++side) {
    const double ms = report.totalMs(side);
    lines.push_back(sideLetter(side) + ": " + sideText(report, side) +
                    (ms > 0 ? "; " + formatDuration(ms) + " from host input to host result." : "."));
  }
  if (report.comparison)
    lines.insert(lines.end(),
                 {comparisonHeadline(report), joined(comparisonCounts(*report.comparison), " ")});
  if (choices.highlight) lines[0] += " Highlighted: angles " + rangeText(*choices.highlight) + ".";
  if (choices.clip) lines[0] += " Clipped to the dashed box.";
  lines.push_back("Measured on " + report.machine.summary() + ". " + softwareText(report) + ".");
  return joined(lines, "\n");
}

}  // namespace

QImage drawFigure(const std::vector<Pane*>& panes, const NormalsReport& report, const Histogram& histogram,
                  const ViewState& view, double scale) {
  const int paneHeight = panes.size() == 1 ? 860 : 520;
  const int paneWidth = (kWidth - kMargin) / static_cast<int>(panes.size()) - kMargin;
  QImage image(QSize(kWidth, kMargin + kTitle + paneHeight + kCaption) * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  image.fill(theme().panel);
  QPainter painter(&image);
  QFont bold = painter.font();
  bold.setWeight(QFont::DemiBold);

  QRect area(kMargin, kMargin / 2 + kTitle, paneWidth, paneHeight);
  for (Pane* pane : panes) {
    painter.save();
    painter.setFont(bold);
    painter.setPen(theme().text);
    painter.drawText(QRect(area.left(), area.top() - kTitle, area.width(), kTitle), Qt::AlignVCenter,
                     pane->title());
    painter.restore();
    pane->paintFigure(painter, area, scale);
    area.translate(paneWidth + kMargin, 0);
  }

  const int split = kWidth * 2 / 3;
  painter.setPen(theme().text);
  painter.drawText(QRect(kMargin, area.bottom() + kMargin, split - 2 * kMargin, kCaption), Qt::TextWordWrap,
                   toQt(captionOf(report, view.choices())));
  if (view.annotation() != nullptr) {
    LegendStrip key;
    key.setKey(view.annotation()->key, split - 2 * kMargin);
    key.render(&painter, {kMargin, area.bottom() + kCaption - key.height() - kMargin / 2}, {},
               QWidget::DrawChildren);
  }
  HistogramChart chart;
  chart.setHistogram(histogram);
  chart.setHighlight(view.choices().highlight);
  chart.resize(kWidth - split - kMargin, kCaption - kMargin);
  chart.render(&painter, {split, area.bottom() + kMargin / 2}, {}, QWidget::DrawChildren);
  return image;
}

}  // namespace voxelscope
