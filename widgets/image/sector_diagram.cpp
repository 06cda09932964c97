#include "widgets/image/sector_diagram.hpp"

#include "widgets/image/image_painter.hpp"
#include "widgets/theme/theme.hpp"

#include <bit>

namespace voxelscope {
namespace {

int rowHeight() {
  return QFontMetrics(smallFont()).height();
}

void drawSector(QPainter& painter, const WarpAccess::Sector& sector, const QRectF& box) {
  painter.fillRect(box, theme().control);
  const double width = box.width() / kSectorBytes;
  const auto fill = [&](std::uint32_t bytes, const QColor& colour) {
    // In runs, since bytes that are drawn singly leave seams.
    for (unsigned first = 0; first < kSectorBytes; ++first) {
      const int length = std::countr_one(bytes >> first);
      if (length > 0)
        painter.fillRect(QRectF(box.left() + first * width, box.top(), length * width, box.height()), colour);
      first += length;
    }
  };
  fill(sector.asked, toQt(kWarpColour).darker(theme().dark ? 150 : 125));
  fill(sector.own, theme().text);
}

}  // namespace

SectorDiagram::SectorDiagram() {
  setProperty("sizesItself", true);
  setToolTip(
      "<p>A row for each load or store that the warp's 32 threads make together. A box is a 32-byte sector, "
      "which moves whole. The bytes that the warp asked for are filled, and this thread's stand out.</p>");
}

void SectorDiagram::setAccesses(std::vector<WarpAccess> accesses) {
  m_accesses = std::move(accesses);
  setFixedHeight(rowHeight() * static_cast<int>(m_accesses.size()));
  update();
}

void SectorDiagram::paintEvent(QPaintEvent*) {
  std::size_t most = 1;
  const QFontMetrics metrics(smallFont());
  int nameWidth = 0;
  for (const WarpAccess& access : m_accesses) {
    most = std::max(most, access.sectors.size());
    nameWidth = std::max(nameWidth, metrics.horizontalAdvance(toQt(access.name + "  ")));
  }
  const double pitch = (width() - nameWidth - metrics.horizontalAdvance(" 00")) / static_cast<double>(most);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);  // A byte is under two pixels wide.
  painter.setFont(smallFont());
  painter.setPen(theme().muted);
  QRectF row(0, 0, width(), rowHeight());
  for (const WarpAccess& access : m_accesses) {
    painter.drawText(row, Qt::AlignVCenter, toQt(access.name));
    painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, QString::number(access.sectors.size()));
    QRectF box(nameWidth, row.top() + 2, pitch - 2, rowHeight() - 4);
    for (const WarpAccess::Sector& sector : access.sectors) {
      drawSector(painter, sector, box);
      box.translate(pitch, 0);
    }
    row.translate(0, rowHeight());
  }
}

}  // namespace voxelscope
