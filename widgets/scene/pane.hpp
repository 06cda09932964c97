#pragma once

#include "core/display/orbit_camera.hpp"
#include "widgets/controls/pane_frame.hpp"

namespace voxelscope {

class CloudView;
class ViewOverlay;
class ViewState;

/// A 3D view in its frame.
class Pane : public PaneFrame {
  Q_OBJECT
public:
  explicit Pane(ViewState& state);

  /// Null empties the pane.
  void setLayer(LayerPtr layer);
  const LayerPtr& layer() const { return m_layer; }
  /// The picture on screen has yet to be replaced by the whole one.
  bool refining() const;
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);
  QString message() const;
  ViewOverlay& overlay() const { return *m_overlay; }
  Viewport viewport() const;

signals:
  void pointed(std::optional<voxelscope::ScreenPoint> at);
  void clicked(voxelscope::ScreenPoint at);
  /// The window has been put on screen, with this layer in the pane.
  void presented(const voxelscope::LayerPtr& layer);

protected:
  void paintBody(QPainter& painter, const QRect& area, double scale) override;

private:
  const ViewState& m_state;
  /// Null without OpenGL.
  CloudView* m_view = nullptr;
  ViewOverlay* m_overlay;
  LayerPtr m_layer;
  QString m_message;
};

}  // namespace voxelscope
