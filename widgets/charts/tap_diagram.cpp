#include "widgets/charts/tap_diagram.hpp"

#include "core/display/layer.hpp"
#include "widgets/theme/theme.hpp"

#include <QPainter>

namespace voxelscope {

TapDiagram::TapDiagram() {
  setFixedHeight(76);
  setToolTip("The kernel's taps, a slice of z each. The lit ones found an input");
}

void TapDiagram::setTaps(Vec3i kernel, std::vector<int> fired) {
  m_kernel = kernel;
  m_fired = std::move(fired);
  update();
}

void TapDiagram::paintEvent(QPaintEvent*) {
  constexpr double kLabel = 15;
  constexpr double kGapInCells = 0.7;
  const double across = m_kernel.z * (m_kernel.x + kGapInCells) - kGapInCells;
  const double cell = std::min({width() / across, (height() - kLabel) / m_kernel.y, 24.0});
  const double left = (width() - across * cell) / 2;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(smallFont());
  const KernelWindow window{m_kernel};
  for (int tap = 0; tap < window.taps(); ++tap) {
    const Vec3i place = window.placeOf(tap);
    const QRectF box(left + cell * (place.z * (m_kernel.x + kGapInCells) + place.x),
                     cell * (m_kernel.y - 1 - place.y), cell, cell);
    const bool lit = std::ranges::count(m_fired, tap) > 0;
    const double gap = cell / 22;
    painter.setPen(Qt::NoPen);
    painter.setBrush(lit ? toQt(kRingColour) : theme().control);
    painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), 2, 2);
    painter.setPen(lit ? QColor(Qt::black) : theme().muted);
    if (cell >= 17) painter.drawText(box, Qt::AlignCenter, QString::number(tap));
    if (place.x != 0 || place.y != 0) continue;
    painter.setPen(theme().muted);
    painter.drawText(QRectF(box.left(), box.bottom(), cell * m_kernel.x, kLabel),
                     Qt::AlignCenter | Qt::TextDontClip,
                     (m_kernel.z <= 5 ? "z = " : "") + QString::number(place.z));
  }
}

}  // namespace voxelscope
