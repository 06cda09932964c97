#include "widgets/scene/pane.hpp"

#include "widgets/scene/cloud_view.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/scene/view_overlay.hpp"

#include <QPainter>

namespace voxelscope {

Pane::Pane(ViewState& state) : m_state(state), m_overlay(new ViewOverlay(state)) {
  if (graphics().unavailable.isEmpty()) {
    addBody(m_view = new CloudView(state));
    connect(m_view, &CloudView::pointed, this, &Pane::pointed);
    connect(m_view, &CloudView::clicked, this, &Pane::clicked);
    connect(
        m_view, &CloudView::failingChanged, this, [this] { setMessage(m_message); }, Qt::QueuedConnection);
    connect(m_view, &CloudView::frameSwapped, this, [this] { emit presented(m_view->shownLayer()); });
  }
  addBody(m_overlay);
  setMessage({});
}

bool Pane::refining() const {
  return m_view != nullptr && m_view->refining();
}

Viewport Pane::viewport() const {
  return {static_cast<double>(m_overlay->width()), static_cast<double>(m_overlay->height())};
}

void Pane::paintBody(QPainter& painter, const QRect& area, double scale) {
  if (m_view != nullptr) painter.drawImage(area, m_view->picture(area.size(), scale));
  ViewOverlay overlay(m_state);
  overlay.setLayer(m_layer);
  overlay.setMessage(message());
  overlay.resize(area.size());
  overlay.render(&painter, area.topLeft(), {}, QWidget::DrawChildren);
}

void Pane::setLayer(LayerPtr layer) {
  m_layer = std::move(layer);
  if (m_view == nullptr) return;
  m_view->setLayer(m_layer);
  m_overlay->setLayer(m_layer);
  setLegend(m_layer ? m_layer->legend : Legend());
}

void Pane::setMessage(const QString& message) {
  m_message = message;
  if (m_view == nullptr) return m_overlay->setMessage(graphics().unavailable);
  m_overlay->setMessage(m_view->failing() ? CloudView::kFailure : message);
}

QString Pane::message() const {
  return m_overlay->message();
}

}  // namespace voxelscope
