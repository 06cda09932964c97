#include "core/bev/display/suggested_look.hpp"

namespace voxelscope {

MapLook suggestedLook(const BevReport& report, std::size_t side) {
  const std::vector<MapChannel> channels = report.channels(side);
  if (channels.size() < 3 || channels[0].name == "height") return MapLook::Channel;
  // Most of its cells are 0, and the few that have weight stand out best by their size.
  if (report.frame.job.settings.method == BevMethod::LiftSum && !report.sides[side].side.isFile())
    return MapLook::Norm;
  const bool topView =
      report.frame.job.settings.method == BevMethod::FastBev && channels[0].name.starts_with("red");
  return topView || channels.size() == 3 ? MapLook::Colour : MapLook::PrincipalComponents;
}

}  // namespace voxelscope
