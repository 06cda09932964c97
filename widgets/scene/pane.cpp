#include "widgets/scene/pane.hpp"

#include "widgets/charts/legend_strip.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/scene/cloud_view.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/scene/view_overlay.hpp"
#include "widgets/theme/icons.hpp"

#include <QComboBox>
#include <QGridLayout>
#include <QPainter>
#include <QToolButton>

namespace voxelscope {

Pane::Pane(ViewState& state)
    : m_state(state),
      m_title(new ElidedLabel(Qt::ElideRight, "title")),
      m_choice(new QComboBox),
      m_maximise(new QToolButton),
      m_overlay(new ViewOverlay(state)),
      m_legend(new LegendStrip) {
  setProperty("role", "card");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);  // Equal widths, whatever the titles.
  m_choice->setFixedWidth(108);
  m_maximise->setProperty("role", "small");
  connect(m_maximise, &QToolButton::clicked, this, &Pane::maximiseToggled);
  setMaximised(false);

  auto* header = new QHBoxLayout;
  header->setContentsMargins(9, 4, 4, 4);
  header->setSpacing(4);
  header->addWidget(m_title, 1);
  header->addWidget(m_choice);
  header->addWidget(m_maximise);

  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(header, 0, 0);
  if (graphics().unavailable.isEmpty()) {
    m_view = new CloudView(state);
    layout->addWidget(m_view, 1, 0);
    connect(m_view, &CloudView::pointed, this, &Pane::pointed);
    connect(m_view, &CloudView::clicked, this, &Pane::clicked);
  }
  layout->addWidget(m_overlay, 1, 0);
  layout->addWidget(m_legend, 2, 0);
  layout->setRowStretch(1, 1);
  m_overlay->setMinimumHeight(120);
  m_overlay->raise();
  setMessage({});
}

void Pane::setTitle(const QString& title) {
  m_title->setFullText(title);
}

QString Pane::title() const {
  return m_title->fullText();
}

Viewport Pane::viewport() const {
  return {static_cast<double>(m_overlay->width()), static_cast<double>(m_overlay->height())};
}

void Pane::paintFigure(QPainter& painter, const QRect& area, double scale) {
  LegendStrip legend;
  legend.setLegend(m_legend->legend());
  legend.resize(area.width(), legend.height());
  legend.render(&painter, area.bottomLeft() - QPoint(0, legend.height() - 1), {}, QWidget::DrawChildren);

  const QRect scene = area.adjusted(0, 0, 0, -legend.height());
  if (m_view != nullptr) painter.drawImage(scene, m_view->picture(scene.size(), scale));
  ViewOverlay overlay(m_state);
  overlay.setLayer(m_layer);
  overlay.setMessage(message());
  overlay.resize(scene.size());
  overlay.render(&painter, scene.topLeft(), {}, QWidget::DrawChildren);
}

void Pane::setLayer(LayerPtr layer) {
  m_layer = std::move(layer);
  if (m_view == nullptr) return;
  m_view->setLayer(m_layer);
  m_overlay->setLayer(m_layer);
  m_legend->setLegend(m_layer ? m_layer->legend : Legend());
}

void Pane::setMessage(const QString& message) {
  m_overlay->setMessage(m_view != nullptr ? message : graphics().unavailable);
}

QString Pane::message() const {
  return m_overlay->message();
}

void Pane::setMaximised(bool maximised) {
  m_maximise->setIcon(icon(maximised ? "restore" : "maximise"));
  m_maximise->setToolTip(maximised ? "Show all panes again" : "Maximise this pane");
}

}  // namespace voxelscope
