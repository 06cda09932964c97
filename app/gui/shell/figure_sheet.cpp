#include "app/gui/shell/figure_sheet.hpp"

#include "core/timing/machine.hpp"
#include "widgets/controls/pane_frame.hpp"
#include "widgets/theme/theme.hpp"

namespace voxelscope {

FigureSheet::FigureSheet(const std::vector<PaneFrame*>& panes, int above, int below, double scale)
    : m_above(kMargin, kMargin / 2, kWidth - 2 * kMargin, above) {
  constexpr int kTitle = 26;
  const int paneHeight = panes.size() == 1 ? 860 : 520;
  const int paneWidth = (kWidth - kMargin) / std::max(1, static_cast<int>(panes.size())) - kMargin;
  m_image =
      QImage(QSize(kWidth, kMargin + above + kTitle + paneHeight + below) * scale, QImage::Format_RGB32);
  m_image.setDevicePixelRatio(scale);
  m_image.fill(theme().panel);
  m_painter.begin(&m_image);
  QFont bold = m_painter.font();
  bold.setWeight(QFont::DemiBold);

  QRect area(kMargin, kMargin / 2 + above + kTitle, paneWidth, paneHeight);
  m_below = {kMargin, area.bottom() + kMargin / 2, m_above.width(), below - kMargin / 2};
  m_painter.setPen(theme().text);
  for (PaneFrame* pane : panes) {
    m_painter.save();
    m_painter.setFont(bold);
    m_painter.drawText(QRect(area.left(), area.top() - kTitle, area.width(), kTitle), Qt::AlignVCenter,
                       pane->title());
    m_painter.restore();
    pane->paintFigure(m_painter, area, scale);
    area.translate(paneWidth + kMargin, 0);
  }
}

QImage FigureSheet::finish() {
  m_painter.end();
  return m_image;
}

std::string originText(const Machine& machine) {
  return (machine.recorded ? "Recorded on " : "Measured on ") + machine.summary();
}

std::string originCaption(const Machine& machine) {
  return originText(machine) + ". Voxelscope " + machine.version + ".";
}

}  // namespace voxelscope
