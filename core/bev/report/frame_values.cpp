#include "core/bev/report/frame_values.hpp"

#include <numeric>

namespace voxelscope {

FrameValues frameValuesOf(const BevReport& report) {
  using Unit = FrameFigure::Unit;
  if (report.run(0) == nullptr) return {};
  const Rig& rig = *report.input.rig;
  const BevMap& map = *report.run(0)->map;
  FrameValues values{
      {{"points", "points"}, rig.sweep ? static_cast<double>(rig.sweep->points.size()) : 0},
      {{"samples", "samples"}, std::accumulate(map.counts.begin(), map.counts.end(), 0.0)},
      {{"filled_cells", "filled cells", Unit::Count, true}, static_cast<double>(map.filledCells())}};
  double offsetMs = NAN;
  for (const Camera& camera : rig.cameras)
    offsetMs = std::fmax(offsetMs, std::abs(camera.offsetMs.value_or(NAN)));
  if (!std::isnan(offsetMs))
    values.push_back({{"image_offset_milliseconds", "largest image offset", Unit::Milliseconds}, offsetMs});
  if (report.difference)
    values.push_back(
        {{"differing_cells", "cells off from B"}, static_cast<double>(report.difference->differingCells)});
  return values;
}

}  // namespace voxelscope
