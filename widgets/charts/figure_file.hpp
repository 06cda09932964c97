#pragma once

#include <QList>
#include <QSize>
#include <QString>

class QWidget;

// One pane or chart alone, as a file for a paper.
namespace voxelscope {

struct FigurePart {
  QString title;
  QWidget* widget;
  /// Otherwise it is a pane, which is made of pixels.
  bool isChart;
};

struct FigureLook {
  QSize pixels;
  /// How much larger than on screen its text and lines are.
  double scale;
  bool transparent;
};

/// The panes and charts that are on show.
QList<FigurePart> figurePartsIn(const QWidget& parent);

/// The file's bytes, by the extension of `path`: .png, or for a chart also .svg and .pdf. Throws Error for
/// any other.
std::string figureFile(const FigurePart& part, const FigureLook& look, const std::string& path);

}  // namespace voxelscope
