#pragma once

#include "core/display/layer.hpp"
#include "widgets/scene/view_state.hpp"

#include <QWidget>

namespace voxelscope {

/// What is drawn over a 3D view: axes, scale bar, rings, the selection, and words on what the picture leaves
/// out.
class ViewOverlay : public QWidget {
public:
  explicit ViewOverlay(const ViewState& state);

  void setLayer(LayerPtr layer);
  /// Dims the picture and says why it is not current. Empty when it is.
  void setMessage(const QString& message);
  const QString& message() const { return m_message; }

  /// Marks a position and says something of it, clear of the pointer. Empty text removes it.
  void setHover(Vec3d position, const QString& text);
  const QString& hoverText() const { return m_hoverText; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Viewport viewport() const { return {static_cast<double>(width()), static_cast<double>(height())}; }
  void drawRings(QPainter& painter) const;
  void drawMarks(QPainter& painter) const;
  void drawAxes(QPainter& painter) const;
  void drawScaleBar(QPainter& painter) const;
  void drawCaption(QPainter& painter, const QString& text, int alignment, const QColor& ink) const;

  const ViewState& m_state;
  LayerPtr m_layer;
  QString m_message;
  Vec3d m_hovered{};
  QString m_hoverText;
};

}  // namespace voxelscope
