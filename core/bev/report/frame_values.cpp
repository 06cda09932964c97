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
  if (const auto& difference = report.difference) {
    values.push_back(
        {{"differing_cells", "cells off from B"}, static_cast<double>(difference->differingCells)});
    values.push_back({{"off_share", "cells beyond rounding", Unit::Share}, difference->offShare()});
    values.push_back({{"relative", "relative difference", Unit::Number}, difference->relative});
  }
  if (!std::isnan(report.frame.backboneMs))
    values.push_back({{"backbone_milliseconds", "backbone", Unit::Milliseconds}, report.frame.backboneMs});
  if (report.head)
    values.push_back({{"head_milliseconds", "head", Unit::Milliseconds}, report.head->ms.median});
  for (std::size_t set = 0; set < report.boxes.size(); ++set) {
    const std::vector<ObjectBox>& boxes = report.boxes[set].boxes;
    const std::string which = set == 0 ? "" : "second_";
    values.push_back({{which + "boxes", set == 0 ? "boxes" : "boxes of the second set"},
                      static_cast<double>(boxes.size())});
    values.push_back({{which + "empty_boxes", set == 0 ? "boxes with no point" : "those with no point"},
                      static_cast<double>(std::ranges::count(boxes, 0U, &ObjectBox::points))});
  }
  return values;
}

}  // namespace voxelscope
