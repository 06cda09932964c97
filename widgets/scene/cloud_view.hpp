#pragma once

#include "core/display/layer.hpp"
#include "widgets/controls/click_or_drag.hpp"
#include "widgets/scene/view_state.hpp"
#include "widgets/scene/vtk_scene.hpp"

#include <QOpenGLWidget>

namespace voxelscope {

/// Draws a layer, and turns mouse and keys into moves of the shared camera. A large layer is shown thinned
/// until the camera rests and all of it has been drawn, a slice at a time, off screen.
class CloudView : public QOpenGLWidget {
  Q_OBJECT
public:
  static constexpr const char* kFailure =
      "OpenGL cannot draw this view. Close other programs that use the GPU's memory.";

  explicit CloudView(ViewState& state);
  ~CloudView() override;

  void setLayer(LayerPtr layer);
  /// The one on screen, which can lag behind the one that was set.
  const LayerPtr& shownLayer() const { return m_shown.layer; }
  /// The picture on screen has yet to be replaced by the whole one.
  bool refining() const;
  /// OpenGL has stopped working, as it does on a card with no memory left. The view keeps trying.
  bool failing() const { return m_retry.isActive(); }

  /// At `scale` pixels for each of `size`. The view must have been shown.
  QImage picture(QSize size, double scale);

signals:
  /// Nothing once the pointer has left, or is dragging.
  void pointed(std::optional<voxelscope::ScreenPoint> at);
  void clicked(voxelscope::ScreenPoint at);
  void failingChanged();

protected:
  void initializeGL() override;
  void resizeGL(int width, int height) override;
  void paintGL() override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;

private:
  /// All that decides a picture.
  struct Shot {
    LayerPtr layer;
    OrbitCamera camera;
    FrameSettings frame{};

    friend bool operator==(const Shot&, const Shot&) = default;
  };

  Viewport viewport() const { return {static_cast<double>(width()), static_cast<double>(height())}; }
  void drag(QPointF by, bool pans);
  void releaseScene();
  /// These make the context current. Without one that works, Qt and VTK would both crash.
  bool contextWorks();
  bool readyToDraw();
  void fail();
  void retry();
  bool drawable() const { return width() >= 8 && height() >= 8; }
  /// In slices; 0 for a layer that is drawn at once.
  double cost() const;
  Shot shotOf(QSize size, double scale) const;
  void draw(const Shot& shot);
  void drawSlice();

  ViewState& m_state;
  LayerPtr m_layer;
  Stopwatch m_sinceNewLayer;
  std::unique_ptr<VtkScene> m_scene;
  Shot m_shown;
  /// What is being drawn off screen.
  Shot m_draft;
  enum class Progress { None, Started, Whole } m_progress = Progress::None;
  QTimer m_slices;
  /// Of the stand-in: as many as this card has been seen to draw in time.
  double m_movingSlices = 2;
  QTimer m_retry;
  QMetaObject::Connection m_contextEnding;
  ClickOrDrag m_mouse;
};

}  // namespace voxelscope
