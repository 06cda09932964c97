#pragma once

#include "core/normals/display/error_histogram.hpp"
#include "core/normals/report/report.hpp"

#include <QImage>

namespace voxelscope {

class Pane;
class ViewState;

/// The panes from the present camera, with their legends, the histogram, and a caption that says what was
/// compared and on what. It is 1,500 units wide, at `scale` pixels to a unit.
QImage drawFigure(const std::vector<Pane*>& panes, const NormalsReport& report, const Histogram& histogram,
                  const ViewState& view, double scale, bool ofEarlierSettings = false);

}  // namespace voxelscope
