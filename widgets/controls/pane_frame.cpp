#include "widgets/controls/pane_frame.hpp"

#include "widgets/charts/legend_strip.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"

#include <QComboBox>
#include <QGridLayout>
#include <QPainter>
#include <QToolButton>

namespace voxelscope {

PaneFrame::PaneFrame()
    : m_title(new ElidedLabel(Qt::ElideRight, "title")),
      m_choice(new QComboBox),
      m_maximise(new QToolButton),
      m_legend(new LegendStrip),
      m_header(new QHBoxLayout),
      m_grid(new QGridLayout(this)) {
  setProperty("role", "card");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);  // Equal widths, whatever the titles.
  m_choice->setFixedWidth(108);
  m_maximise->setProperty("role", "small");
  connect(m_maximise, &QToolButton::clicked, this, &PaneFrame::maximiseToggled);
  setMaximised(false);

  m_header->setContentsMargins(9, 4, 4, 4);
  m_header->setSpacing(4);
  m_header->addWidget(m_title, 1);
  m_header->addWidget(m_choice);
  m_header->addWidget(m_maximise);
  m_grid->setContentsMargins({});
  m_grid->setSpacing(0);
  m_grid->addLayout(m_header, 0, 0);
  m_grid->addWidget(m_legend, 2, 0);
  m_grid->setRowStretch(1, 1);
}

void PaneFrame::addBody(QWidget* body) {
  body->setMinimumHeight(100);
  m_grid->addWidget(body, 1, 0);
  body->raise();
}

void PaneFrame::addToHeader(QWidget* widget) {
  m_header->insertWidget(m_header->indexOf(m_maximise), widget);
}

void PaneFrame::setTitle(const QString& title) {
  m_title->setFullText(title);
}

QString PaneFrame::title() const {
  return m_title->fullText();
}

void PaneFrame::setLegend(Legend legend) {
  m_legend->setLegend(std::move(legend));
}

const Legend& PaneFrame::legend() const {
  return m_legend->legend();
}

void PaneFrame::setMaximised(bool maximised) {
  m_maximise->setIcon(icon(maximised ? "restore" : "maximise"));
  m_maximise->setToolTip(maximised ? "Show all panes again" : "Maximise this pane");
}

void PaneFrame::paintFigure(QPainter& painter, const QRect& area, double scale) {
  LegendStrip strip;
  strip.setLegend(legend());
  strip.resize(area.width(), strip.height());
  strip.render(&painter, area.bottomLeft() - QPoint(0, strip.height() - 1), {}, QWidget::DrawChildren);
  painter.save();
  paintBody(painter, area.adjusted(0, 0, 0, -strip.height()), scale);
  painter.restore();
}

}  // namespace voxelscope
