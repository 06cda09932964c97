#include "widgets/scene/view_overlay.hpp"

#include "core/base/text.hpp"
#include "widgets/scene/annotation_painter.hpp"
#include "widgets/theme/painting.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {
namespace {

QString lengthText(double length, LengthUnit unit) {
  if (unit == LengthUnit::Metre && length >= 1000) return toQt(formatNumber(length / 1000) + " km");
  if (unit == LengthUnit::Metre && length < 0.1) return toQt(formatNumber(length * 1000) + " mm");
  return toQt(formatNumber(length) + " ") + toQt(infoOf(unit).symbol);
}

}  // namespace

ViewOverlay::ViewOverlay(const ViewState& state) : m_state(state) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
  connect(&state, &ViewState::changed, this, qOverload<>(&QWidget::update));
  connect(&state, &ViewState::annotationChanged, this, qOverload<>(&QWidget::update));
}

void ViewOverlay::setLayer(LayerPtr layer) {
  m_layer = std::move(layer);
  update();
}

void ViewOverlay::setMessage(const QString& message) {
  if (message != std::exchange(m_message, message)) update();
}

void ViewOverlay::setHover(Vec3d position, const QString& text) {
  m_hovered = position;
  if (text != std::exchange(m_hoverText, text)) update();
}

void ViewOverlay::drawMarks(QPainter& painter) const {
  OrbitCamera uncut = m_state.camera();
  uncut.dropFocus();
  const AnnotationPainter marks(painter, uncut, viewport());
  if (const auto& clip = m_state.choices().clip) {
    for (const Stroke& edge :
         edgesOf({clip->min.as<double>(), clip->max.as<double>()}, kMissingColour, Stroke::Style::Dashed))
      marks.draw(edge);
  }
  for (const Box<double>& box : m_layer->outlines) {
    for (const Stroke& edge : edgesOf(box, kRingColour)) marks.draw(edge);
  }
  if (m_state.annotation() != nullptr) marks.draw(*m_state.annotation());
  if (!m_hoverText.isEmpty()) marks.drawMarker(m_hovered, 5);
}

void ViewOverlay::drawRings(QPainter& painter) const {
  painter.setBrush(Qt::NoBrush);
  for (const Ring& ring : m_layer->rings) {
    const auto at = m_state.camera().project(ring.position.as<double>(), viewport());
    if (!at || !QRectF(rect()).contains(at->x, at->y)) continue;
    const double radius = ring.bold ? 5 : 2.5;
    painter.setPen(QPen(toQt(kRingColour), ring.bold ? 1.8 : 0.7));
    painter.drawEllipse(QPointF(at->x, at->y), radius, radius);
  }
}

void ViewOverlay::drawAxes(QPainter& painter) const {
  const OrbitCamera& camera = m_state.camera();
  const QPointF centre(34, height() - 34);
  painter.setPen(Qt::NoPen);
  painter.setBrush(veil(170));
  painter.drawEllipse(centre, 30, 30);
  const std::array<QColor, 3> colours{QColor(0xe5604d), QColor(0x3fae5f), QColor(0x4f8ff0)};
  for (int axis = 0; axis < 3; ++axis) {
    const QPointF along(camera.right()[axis], -camera.up()[axis]);
    painter.setPen(QPen(colours[axis], 1.8, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(centre, centre + along * 17);
    if (along.manhattanLength() > 0.2)
      painter.drawText(QRectF(centre + along * 24 - QPointF(6, 8), QSizeF(12, 14)), Qt::AlignCenter,
                       QString("xyz"[axis]));
  }
}

void ViewOverlay::drawScaleBar(QPainter& painter) const {
  const double perPixel = m_state.camera().metresPerPixel(viewport());
  const double length = roundLengthBelow(perPixel * std::min(130.0, width() / 3.0));
  const QRectF bar(width() - 14 - length / perPixel, height() - 16, length / perPixel, 4);
  painter.setPen(Qt::NoPen);
  painter.setBrush(veil(170));
  painter.drawRoundedRect(bar.adjusted(-8, -16, 8, 6), 4, 4);
  painter.setPen(QPen(theme().text, 1.2));
  painter.drawPolyline(QPolygonF({bar.topLeft(), bar.bottomLeft(), bar.bottomRight(), bar.topRight()}));
  painter.drawText(bar.adjusted(-12, -15, 12, -3), Qt::AlignCenter, lengthText(length, m_state.unit()));
}

void ViewOverlay::drawCaption(QPainter& painter, const QString& text, int alignment,
                              const QColor& ink) const {
  voxelscope::drawCaption(painter, QRectF(rect()).adjusted(12, 8, -12, -8), text, alignment, ink);
}

void ViewOverlay::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(smallFont());
  if (m_layer) {
    drawRings(painter);
    drawMarks(painter);
    if (m_state.options().axes) drawAxes(painter);
    if (m_state.options().scaleBar) drawScaleBar(painter);
    QStringList notes{toQt(m_layer->note), m_state.camera().cutsAway() ? "The foreground is cut away" : ""};
    notes.removeAll({});
    if (!notes.isEmpty()) drawCaption(painter, notes.join(". "), Qt::AlignTop | Qt::AlignLeft, theme().muted);
  }
  if (const auto at = m_state.camera().project(m_hovered, viewport()); at && !m_hoverText.isEmpty())
    drawCaption(painter, m_hoverText,
                Qt::AlignLeft | (at->y < height() / 2.0 ? Qt::AlignBottom : Qt::AlignTop), theme().text);
  drawMessage(painter, rect(), m_message);
}

}  // namespace voxelscope
