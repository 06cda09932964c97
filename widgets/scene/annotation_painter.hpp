#pragma once

#include "core/display/annotation.hpp"
#include "core/display/orbit_camera.hpp"

class QPainter;
class QPolygonF;

namespace voxelscope {

/// Projects strokes and dots onto a pane. Each gets a dark rim, so that it reads on any colour.
class AnnotationPainter {
public:
  AnnotationPainter(QPainter& painter, const OrbitCamera& camera, Viewport viewport)
      : m_painter(painter), m_camera(camera), m_viewport(viewport) {}

  void draw(const Annotation& annotation) const;
  void draw(const Stroke& stroke) const;
  void drawMarker(Vec3d position, double pixels) const;

private:
  /// Without the parts that are behind the eye.
  std::vector<QPolygonF> project(const std::vector<Vec3d>& points) const;
  void draw(const Ball& ball) const;
  void draw(const Dots& dots) const;
  void drawArrowHead(const QPolygonF& shaft, const Stroke& stroke) const;

  QPainter& m_painter;
  const OrbitCamera& m_camera;
  Viewport m_viewport;
};

}  // namespace voxelscope
