#include "widgets/charts/figure_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "widgets/charts/bandwidth_chart.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/net_graph.hpp"
#include "widgets/charts/tap_diagram.hpp"
#include "widgets/charts/tile_grid.hpp"
#include "widgets/charts/timeline_chart.hpp"
#include "widgets/charts/vector_chart.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/pane_frame.hpp"
#include "widgets/image/sector_diagram.hpp"
#include "widgets/theme/theme.hpp"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QScopeGuard>
#include <QSvgGenerator>

namespace voxelscope {
namespace {

constexpr int kScreenDpi = 96;
constexpr QMargins kAroundChart(8, 8, 8, 8);

template <class... Kinds>
bool isOneOf(const QWidget* widget) {
  return ((dynamic_cast<const Kinds*>(widget) != nullptr) || ...);
}

/// That of the nearest card around it.
QString titleOf(const QWidget& chart) {
  for (const QWidget* around = chart.parentWidget(); around != nullptr; around = around->parentWidget()) {
    if (around->property("role") != "card") continue;
    for (const QLabel* label : around->findChildren<QLabel*>()) {
      const auto* title = dynamic_cast<const ElidedLabel*>(label);
      if (title != nullptr && title->property("role") == "title") return title->fullText();
    }
  }
  return chart.objectName();
}

void paintChart(QWidget& chart, QPainter& painter, const QRect& area) {
  // No event is handled in between, so the window never shows these.
  const auto restore =
      qScopeGuard([&chart, shown = chart.size(), least = chart.minimumSize(), most = chart.maximumSize()] {
        chart.setMinimumSize(least);
        chart.setMaximumSize(most);
        chart.resize(shown);
      });
  chart.setFixedSize(area.size());
  chart.render(&painter, area.topLeft(), {}, QWidget::DrawChildren);
}

/// `device` is in units of the screen's pixels.
void paintPart(const FigurePart& part, const FigureLook& look, QPaintDevice& device, const QColor& paper,
               bool fills) {
  const PaperTheme light(paper);
  const QRect area({}, look.pixels / look.scale);
  QPainter painter(&device);
  if (fills) painter.fillRect(area.adjusted(0, 0, 1, 1), paper);
  if (part.isChart) return paintChart(*part.widget, painter, area - kAroundChart);
  qobject_cast<PaneFrame*>(part.widget)->paintFigure(painter, area, look.scale);
}

QImage pictureOn(const QColor& paper, const FigurePart& part, const FigureLook& look) {
  QImage image(look.pixels, QImage::Format_RGB32);
  image.setDevicePixelRatio(look.scale);
  paintPart(part, look, image, paper, true);
  return image;
}

/// How much of the paper shows through a pixel is its difference between white paper and black.
QImage transparentPicture(const FigurePart& part, const FigureLook& look) {
  const QImage onWhite = pictureOn(Qt::white, part, look);
  QImage image = pictureOn(Qt::black, part, look).convertToFormat(QImage::Format_ARGB32_Premultiplied);
  for (int y = 0; y < image.height(); ++y) {
    auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0; x < image.width(); ++x) {
      const QRgb dark = row[x];
      const int alpha = 255 - (qGreen(onWhite.pixel(x, y)) - qGreen(dark));
      row[x] = qRgba(qRed(dark), qGreen(dark), qBlue(dark),
                     std::clamp(alpha, std::max({qRed(dark), qGreen(dark), qBlue(dark)}), 255));
    }
  }
  return image;
}

}  // namespace

QList<FigurePart> figurePartsIn(const QWidget& parent) {
  QList<FigurePart> parts;
  for (QWidget* widget : parent.findChildren<QWidget*>()) {
    if (!widget->isVisible()) continue;
    if (const auto* pane = qobject_cast<PaneFrame*>(widget)) parts.push_back({pane->title(), widget, false});
    if (isOneOf<BandwidthChart, HistogramChart, NetGraph, SectorDiagram, TapDiagram, TileGrid, TimelineChart,
                TimingChart, VectorChart, XyChart>(widget))
      parts.push_back({titleOf(*widget), widget, true});
  }
  std::ranges::stable_sort(parts, {}, &FigurePart::isChart);
  return parts;
}

std::string figureFile(const FigurePart& part, const FigureLook& look, const std::string& path) {
  const QSize size = look.pixels / look.scale;
  QBuffer file;
  file.open(QIODevice::WriteOnly);
  if (hasExtension(path, ".png")) {
    const QImage image = look.transparent ? transparentPicture(part, look) : pictureOn(Qt::white, part, look);
    if (!image.save(&file, "png"))
      throw Error(path + ": there is not enough memory for a picture of that size");
  } else if (part.isChart && hasExtension(path, ".svg")) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setResolution(kScreenDpi);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle(part.title.toHtmlEscaped());
    paintPart(part, look, svg, Qt::white, !look.transparent);
  } else if (part.isChart && hasExtension(path, ".pdf")) {
    QPdfWriter pdf(&file);
    pdf.setResolution(kScreenDpi);
    pdf.setPageSize(QPageSize(QSizeF(size) / kScreenDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setTitle(part.title);
    paintPart(part, look, pdf, Qt::white, !look.transparent);
  } else {
    throw UsageError(
        path + (part.isChart ? ": a chart is saved as .svg, .pdf or .png" : ": a pane is saved as .png"));
  }
  return file.data().toStdString();
}

}  // namespace voxelscope
