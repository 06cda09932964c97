#include "app/gui/normals/figure.hpp"

#include "app/gui/shell/figure_sheet.hpp"
#include "core/base/text.hpp"
#include "core/normals/report/tables.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/legend_strip.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {
namespace {

constexpr int kCaption = 150;

std::string captionOf(const NormalsReport& report, const DisplayChoices& choices) {
  std::vector<std::string> lines{report.input.cloud->name() + ", " +
                                 formatCount(report.input.cloud->points.size(), "point") + "."};
  for (std::size_t side = 0; side < 2 && report.has(side); ++side) {
    const double ms = report.totalMs(side);
    lines.push_back(sideLetter(side) + ": " + sideText(report, side) +
                    (ms > 0 ? "; " + formatDuration(ms) + " from host input to host result." : "."));
  }
  if (report.comparison)
    lines.insert(lines.end(), {comparisonHeadline(report), joined(comparisonCounts(report), " ")});
  if (choices.highlight) lines[0] += " Highlighted: angles " + rangeText(*choices.highlight) + ".";
  if (choices.clip) lines[0] += " Clipped to the dashed box.";
  if (choices.section) lines[0] += " A section.";
  if (!report.input.filter.empty()) lines[0] += " Filtered by " + report.input.filter.text() + ".";
  lines.push_back(originText(report.machine) + ". " + softwareText(report) + ".");
  return joined(lines, "\n");
}

}  // namespace

QImage drawFigure(const std::vector<Pane*>& panes, const NormalsReport& report, const Histogram& histogram,
                  const ViewState& view, double scale, bool ofEarlierSettings) {
  constexpr int kGap = FigureSheet::kMargin;
  FigureSheet sheet({panes.begin(), panes.end()}, 0, kCaption, scale);
  QPainter& painter = sheet.painter();
  const QRect below = sheet.below();
  const QRect words(below.topLeft() + QPoint(0, kGap / 2),
                    QSize(below.width() * 2 / 3 - kGap, below.height()));
  painter.drawText(
      words, Qt::TextWordWrap,
      toQt((ofEarlierSettings ? "Of earlier settings. " : "") + captionOf(report, view.choices())));
  if (view.annotation() != nullptr) {
    LegendStrip key;
    key.setKey(view.annotation()->key, words.width());
    key.render(&painter, below.bottomLeft() - QPoint(0, key.height()), {}, QWidget::DrawChildren);
  }
  HistogramChart chart;
  chart.setHistogram(histogram);
  chart.setHighlight(view.choices().highlight);
  chart.resize(below.width() - words.width() - kGap, below.height() - kGap / 2);
  chart.render(&painter, {words.right() + kGap, below.top()}, {}, QWidget::DrawChildren);
  return sheet.finish();
}

}  // namespace voxelscope
