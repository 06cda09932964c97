#pragma once

#include <QRectF>
#include <optional>

namespace voxelscope {

/// Sets equal tiles in the middle of an area, in the number of columns that makes them largest.
class TileLayout {
public:
  TileLayout(std::size_t count, QSizeF shape, const QRectF& area, double gap);

  QRectF at(std::size_t tile) const;
  std::optional<std::size_t> tileAt(QPointF point) const;

private:
  std::size_t m_count;
  std::size_t m_columns = 1;
  double m_gap;
  QSizeF m_size{0, 0};
  QPointF m_origin;
};

}  // namespace voxelscope
