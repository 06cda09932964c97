#include "widgets/controls/range_slider.hpp"

#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace voxelscope {
namespace {

constexpr double kHandle = 7;
constexpr double kStep = 0.02;

}  // namespace

RangeSlider::RangeSlider() {
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void RangeSlider::setRange(double low, double high) {
  m_values = {std::clamp(low, 0.0, 1.0), std::clamp(high, 0.0, 1.0)};
  update();
}

double RangeSlider::valueAt(double x) const {
  return (x - kHandle) / (width() - 2 * kHandle);
}

void RangeSlider::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto at = [this](double value) {
    return QPointF(kHandle + value * (width() - 2 * kHandle), height() / 2.0);
  };
  const QColor colour = isEnabled() ? theme().accent : theme().border;
  painter.setPen(QPen(theme().border, 4, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(at(0), at(1));
  painter.setPen(QPen(colour, 4));
  painter.drawLine(at(m_values[0]), at(m_values[1]));
  painter.setPen(Qt::NoPen);
  for (std::size_t handle = 0; handle < m_values.size(); ++handle) {
    painter.setBrush(hasFocus() && handle == m_handle ? theme().text : colour);
    painter.drawEllipse(at(m_values[handle]), kHandle, kHandle);
  }
}

void RangeSlider::moveHandle(double value) {
  m_values[m_handle] = std::clamp(
      m_handle == 0 ? std::min(value, m_values[1] - kStep / 2) : std::max(value, m_values[0] + kStep / 2),
      0.0, 1.0);
  update();
  emit edited(m_values[0], m_values[1]);
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
  m_handle = valueAt(event->position().x()) < (m_values[0] + m_values[1]) / 2 ? 0 : 1;
  mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
  moveHandle(valueAt(event->position().x()));
}

void RangeSlider::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Left: return moveHandle(m_values[m_handle] - kStep);
    case Qt::Key_Right: return moveHandle(m_values[m_handle] + kStep);
    case Qt::Key_Space: m_handle = 1 - m_handle; return update();
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace voxelscope
