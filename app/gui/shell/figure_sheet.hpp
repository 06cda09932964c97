#pragma once

#include <QImage>
#include <QPainter>

namespace voxelscope {

class PaneFrame;
struct Machine;

/// A figure for export, which is filled from the top down.
class FigureSheet {
public:
  static constexpr int kWidth = 1500;
  static constexpr int kMargin = 12;

  /// With room for `above` and `below` around a row of panes.
  FigureSheet(const std::vector<PaneFrame*>& panes, int above, int below, double scale);

  QPainter& painter() { return m_painter; }
  QRect above() const { return m_above; }
  QRect below() const { return m_below; }
  QImage finish();

private:
  QImage m_image;
  QPainter m_painter;
  QRect m_above;
  QRect m_below;
};

/// "Measured on", or for figures that were saved for teaching "Recorded on", and the hardware.
std::string originText(const Machine& machine);
/// The last line of a caption.
std::string originCaption(const Machine& machine);

}  // namespace voxelscope
