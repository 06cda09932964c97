#pragma once

#include "core/cloud/cloud.hpp"

#include <QWidget>

namespace voxelscope {

struct Tile {
  /// Nothing for a tile that has no value.
  std::optional<Colour> colour = {};
  QString text = {};
  QString tooltip = {};
  /// Gets a dot.
  bool marked = false;
  /// Its colour fades, as that of a value not to be relied on.
  bool doubtful = false;
};

struct Tiles {
  QString corner;
  QStringList rows;
  QStringList columns;
  /// Row by row.
  std::vector<Tile> tiles;
  /// Gets an outline.
  std::optional<std::size_t> current;
};

/// A table of coloured values. A click or the arrow keys choose one.
class TileGrid : public QWidget {
  Q_OBJECT
public:
  TileGrid();
  void setTiles(Tiles tiles);
  const Tiles& tiles() const { return m_tiles; }
  QRectF areaOf(std::size_t tile) const;

signals:
  void chosen(std::size_t tile);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

private:
  std::optional<std::size_t> tileAt(QPointF position) const;

  Tiles m_tiles;
};

}  // namespace voxelscope
