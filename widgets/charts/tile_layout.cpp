#include "widgets/charts/tile_layout.hpp"

#include <cmath>

namespace voxelscope {

TileLayout::TileLayout(std::size_t count, QSizeF shape, const QRectF& area, double gap)
    : m_count(count), m_gap(gap) {
  for (std::size_t columns = 1; columns <= count; ++columns) {
    const auto across = static_cast<double>(columns);
    const double down = std::ceil(static_cast<double>(count) / across);
    const QSizeF room((area.width() + gap) / across - gap, (area.height() + gap) / down - gap);
    const QSizeF size = shape.scaled(room, Qt::KeepAspectRatio);
    if (size.width() <= m_size.width()) continue;
    m_columns = columns;
    m_size = size;
    m_origin =
        area.center() - QPointF(across * (size.width() + gap) - gap, down * (size.height() + gap) - gap) / 2;
  }
}

QRectF TileLayout::at(std::size_t tile) const {
  const std::size_t row = tile / m_columns;
  return {m_origin + QPointF(static_cast<double>(tile % m_columns) * (m_size.width() + m_gap),
                             static_cast<double>(row) * (m_size.height() + m_gap)),
          m_size};
}

std::optional<std::size_t> TileLayout::tileAt(QPointF point) const {
  for (std::size_t tile = 0; tile < m_count; ++tile) {
    if (at(tile).contains(point)) return tile;
  }
  return std::nullopt;
}

}  // namespace voxelscope
