#include "core/bev/placing.hpp"

#include "core/base/text.hpp"
#include "core/io/folder.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

InputView viewOf(const Optics& optics, std::size_t camera, const BevSettings& settings,
                 std::optional<PixelSize> stretchedTo) {
  const std::vector<double>& crop = settings.crop;
  if (settings.resize.empty() && crop.empty()) {
    // Under the other rule, a stretch moves no feature.
    if (!stretchedTo || settings.pixelRule != PixelRule::Ends) return {};
    return {1.0 * stretchedTo->columns / optics.width,
            1.0 * stretchedTo->rows / optics.height,
            0,
            0,
            1.0 * stretchedTo->columns,
            1.0 * stretchedTo->rows};
  }
  const double factor = settings.resize.empty() ? 1 : settings.resize[camera % settings.resize.size()];
  if (crop.empty())
    return {factor,
            factor,
            0,
            0,
            std::max(1.0, std::floor(optics.width * factor)),
            std::max(1.0, std::floor(optics.height * factor))};
  const std::size_t first = 4 * camera % crop.size();
  return {factor, factor, crop[first], crop[first + 1], crop[first + 2], crop[first + 3]};
}

CloudPtr moved(const Cloud& cloud, const Pose& pose) {
  const auto copy = std::make_shared<Cloud>(cloud);
  copy->origin = pose.rotate(cloud.origin);
  copy->viewpoint = pose(cloud.viewpoint);
  copy->bounds = {};
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    copy->points[i] = pose(cloud.points[i].as<double>()).as<float>();
    if (isFinite(copy->points[i])) copy->bounds.add(copy->position(i));
  }
  return copy;
}

}  // namespace

RigPtr placedRig(const RigPtr& rig, const BevSettings& settings, std::optional<PixelSize> stretchedTo) {
  const Pose toEgo = settings.frame == MapFrame::Ego ? rig->lidarToEgo.value_or(Pose()) : Pose();
  const bool moves = toEgo != Pose();
  const auto placed = std::make_shared<Rig>(*rig);
  for (std::size_t i = 0; i < placed->cameras.size(); ++i) {
    Optics& optics = placed->cameras[i].optics;
    optics.crop = viewOf(optics, i, settings, stretchedTo);
    optics.featuresOnEnds = settings.lifts() && settings.pixelRule == PixelRule::Ends;
    if (moves) optics.toLidar = toEgo.after(optics.toLidar);
  }
  if (!moves)
    return std::ranges::equal(placed->cameras, rig->cameras, {}, &Camera::optics, &Camera::optics) ? rig
                                                                                                   : placed;
  placed->fromLidar = toEgo;
  placed->lidarToEgo = Pose();
  if (rig->sweep) placed->sweep = moved(*rig->sweep, toEgo);
  return placed;
}

std::optional<PixelSize> stretchOf(const Rig& placed, const BevSettings& settings) {
  const InputView view = placed.cameras.empty() ? InputView() : placed.cameras[0].optics.crop;
  if (view.width == 0 || !settings.resize.empty() || !settings.crop.empty()) return std::nullopt;
  return PixelSize{static_cast<int>(view.height), static_cast<int>(view.width)};
}

void requireViews(const Rig& rig, const BevSettings& settings) {
  for (const auto& [flag, count] :
       {std::pair("--resize", settings.resize.size()), {"--crop", settings.crop.size() / 4}}) {
    if (count > 1 && count != rig.cameras.size())
      throw Error(fmt::format("{}: it has {}, and {} is for {}", rig.name,
                              formatCount(rig.cameras.size(), "camera"), flag, count));
  }
  for (std::size_t i = 0; i < rig.cameras.size(); ++i) {
    const Optics& optics = rig.cameras[i].optics;
    const InputView view = viewOf(optics, i, settings, {});
    const double width = std::floor(optics.width * view.scaleX);
    const double height = std::floor(optics.height * view.scaleY);
    if (view.width > 0 && (view.left >= width || view.top >= height || view.left + view.width <= 0 ||
                           view.top + view.height <= 0))
      throw Error(
          fmt::format("{}: the crop lies outside camera {}'s image, which is {} x {} once it is resized",
                      rig.name, rig.cameras[i].name, width, height));
  }
}

std::string fileForFrame(const std::string& path, const Rig& rig) {
  if (path.empty() || !isFolder(path)) return path;
  return entryForFrame(path, rig.sweepPath, rig.sweep ? rig.sweep->sources.at(0).place : std::nullopt);
}

}  // namespace voxelscope
