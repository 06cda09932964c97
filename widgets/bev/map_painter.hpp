#pragma once

#include "core/bev/display/rig_marks.hpp"
#include "core/bev/probe.hpp"
#include "core/display/map_picture.hpp"
#include "widgets/charts/tile_layout.hpp"

#include <QPainter>

namespace voxelscope {

struct MapScene {
  /// Null for nothing.
  MapPicturePtr picture;
  MapMarksPtr marks = std::make_shared<MapMarks>();
  MapViewport viewport = {};
};

/// Lays a scene out in an area of some size, and draws it. The scene must have a picture.
class MapPainter {
public:
  MapPainter(const MapScene& scene, QSizeF size);

  void draw(QPainter& painter) const;
  void draw(QPainter& painter, const BevProbe& probe) const;

  QPointF toScreen(Vec3d place) const;
  Vec3d toMap(QPointF point) const;
  /// Nothing outside the axes, and on a contact sheet.
  std::optional<Vec3d> placeAt(QPointF point) const;
  /// Only a contact sheet has tiles.
  std::optional<std::size_t> tileAt(QPointF point) const;

private:
  Vec3d extent() const;
  QSizeF turnedExtent() const;
  TileLayout sheetLayout() const;
  QPolygonF toScreen(const std::vector<Vec3d>& places) const;
  /// With the grid's middle at `middle`.
  void drawRaster(QPainter& painter, const Raster& raster, QPointF middle, double scale) const;
  void drawSheet(QPainter& painter) const;
  void drawAxes(QPainter& painter) const;
  void drawRings(QPainter& painter, Vec3d sensor) const;
  void drawMarks(QPainter& painter) const;
  void drawPoints(QPainter& painter) const;
  void drawOverGrid(QPainter& painter, const QImage& image, QPointF middle, double scale) const;

  const MapScene& m_scene;
  const BevGrid& m_grid;
  QSizeF m_size;
  QRectF m_plot;
  Vec3d m_up;
  Vec3d m_right;
  Vec3d m_gridMiddle;
  /// Pixels to the metre.
  double m_scale;
};

}  // namespace voxelscope
