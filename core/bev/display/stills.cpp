#include "core/bev/display/stills.hpp"

#include "core/bev/display/suggested_look.hpp"
#include "core/report/common_text.hpp"

namespace voxelscope {

std::vector<Still> stillsOf(const BevReport& report) {
  std::vector<Still> stills;
  for (std::size_t side = 0; side < 2; ++side) {
    if (!report.map(side)) continue;
    stills.push_back(
        stillOf(sideLetter(side) + ": " + report.label(side),
                *drawMap(*report.map(side), report.channels(side), suggestedLook(report, side), 0)));
  }
  if (report.difference)
    stills.push_back(
        stillOf("Difference", *drawDifference(*report.run(0)->map, *report.run(1)->map, *report.difference)));
  return stills;
}

}  // namespace voxelscope
