#pragma once

#include "core/display/layer.hpp"
#include "core/display/orbit_camera.hpp"

#include <QFrame>

class QComboBox;
class QToolButton;

namespace voxelscope {

class CloudView;
class ElidedLabel;
class LegendStrip;
class ViewOverlay;
class ViewState;

/// A 3D view with its title, its choice of colouring and its legend.
class Pane : public QFrame {
  Q_OBJECT
public:
  explicit Pane(ViewState& state);

  void setTitle(const QString& title);
  QString title() const;
  /// Null empties the pane.
  void setLayer(LayerPtr layer);
  const LayerPtr& layer() const { return m_layer; }
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);
  QString message() const;
  void setMaximised(bool maximised);
  QComboBox& choice() const { return *m_choice; }

  ViewOverlay& overlay() const { return *m_overlay; }
  Viewport viewport() const;
  /// The picture and legend, at any size. The pane must be on show.
  void paintFigure(QPainter& painter, const QRect& area, double scale);

signals:
  void maximiseToggled();
  void pointed(std::optional<voxelscope::ScreenPoint> at);
  void clicked(voxelscope::ScreenPoint at);

private:
  const ViewState& m_state;
  ElidedLabel* m_title;
  QComboBox* m_choice;
  QToolButton* m_maximise;
  /// Null without OpenGL.
  CloudView* m_view = nullptr;
  ViewOverlay* m_overlay;
  LegendStrip* m_legend;
  LayerPtr m_layer;
};

}  // namespace voxelscope
