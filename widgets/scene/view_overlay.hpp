#pragma once

#include "core/display/layer.hpp"
#include "widgets/scene/view_state.hpp"

#include <QWidget>

namespace voxelscope {

/// What is drawn over a 3D view: axes, scale bar, rings, and words on what the picture leaves out.
class ViewOverlay : public QWidget {
public:
  explicit ViewOverlay(const ViewState& state);

  void setLayer(LayerPtr layer);
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);
  const QString& message() const { return m_message; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Viewport viewport() const { return {static_cast<double>(width()), static_cast<double>(height())}; }
  void drawRings(QPainter& painter) const;
  void drawAxes(QPainter& painter) const;
  void drawScaleBar(QPainter& painter) const;
  void drawCaption(QPainter& painter, const QString& text, int alignment) const;

  const ViewState& m_state;
  LayerPtr m_layer;
  QString m_message;
};

}  // namespace voxelscope
