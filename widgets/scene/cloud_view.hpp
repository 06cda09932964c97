#pragma once

#include "core/display/layer.hpp"
#include "widgets/scene/view_state.hpp"

#include <QOpenGLWidget>

namespace voxelscope {

class VtkScene;

/// Draws a layer, and turns mouse and keys into moves of the shared camera.
class CloudView : public QOpenGLWidget {
  Q_OBJECT
public:
  explicit CloudView(ViewState& state);
  ~CloudView() override;

  void setLayer(LayerPtr layer);

  /// At `scale` pixels for each of `size`. The view must have been shown.
  QImage picture(QSize size, double scale);

signals:
  /// Nothing once the pointer has left, or is dragging.
  void pointed(std::optional<voxelscope::ScreenPoint> at);
  void clicked(voxelscope::ScreenPoint at);

protected:
  void initializeGL() override;
  void paintGL() override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;

private:
  Viewport viewport() const { return {static_cast<double>(width()), static_cast<double>(height())}; }
  void drag(QPointF by, bool pans);
  void releaseScene();
  void draw(QSize size, double scale, bool moving);

  ViewState& m_state;
  LayerPtr m_layer;
  std::unique_ptr<VtkScene> m_scene;
  QMetaObject::Connection m_contextEnding;
  QPointF m_lastMouse;
  /// Until the pointer has moved far enough for a drag.
  bool m_clicking = false;
};

}  // namespace voxelscope
