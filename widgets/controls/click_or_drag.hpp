#pragma once

#include <QMouseEvent>
#include <optional>
#include <utility>

namespace voxelscope {

/// Tells a click from a drag, alike in every view.
class ClickOrDrag {
public:
  void press(const QMouseEvent& event) {
    m_position = event.position();
    m_clicking = event.buttons() == Qt::LeftButton;
  }

  /// Where this step of a drag began. Nothing while the press may still be a click.
  std::optional<QPointF> move(const QMouseEvent& event) {
    constexpr double kTremblePixels = 6;
    if (m_clicking && (event.position() - m_position).manhattanLength() < kTremblePixels) return std::nullopt;
    m_clicking = false;
    return std::exchange(m_position, event.position());
  }

  /// Where it was pressed, if it was a click.
  std::optional<QPointF> release() {
    return std::exchange(m_clicking, false) ? std::optional(m_position) : std::nullopt;
  }

  /// The second press of a double click can start a drag, but is no click.
  void pressAgain(const QMouseEvent& event) { m_position = event.position(); }

private:
  QPointF m_position;
  bool m_clicking = false;
};

}  // namespace voxelscope
