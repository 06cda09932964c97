#include "core/bev/display/camera_pictures.hpp"

#include "core/base/parallel.hpp"
#include "core/bev/display/box_marks.hpp"
#include "core/bev/display/rig_marks.hpp"
#include "core/geometry/subset.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kMostPoints = 300'000;

std::vector<CameraPicture::Dot> dotsOf(const Cloud& sweep, const Optics& optics, const ColourScale& scale,
                                       const Field* field) {
  const Projector project(optics);
  const Subset subset(sweep.points.size(), kMostPoints);
  std::vector<std::pair<double, CameraPicture::Dot>> found;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const auto seen = project(sweep.position(subset[i]));
    if (const auto place = seen ? placeOf(*seen, optics, 0) : std::nullopt)
      found.push_back({seen->depth,
                       {static_cast<float>(place->across), static_cast<float>(place->down),
                        scale.colour(field != nullptr ? (*field)[subset[i]] : seen->depth)}});
  }
  std::ranges::sort(found, {}, [](const auto& entry) { return entry.first; });
  std::vector<CameraPicture::Dot> dots;
  dots.reserve(found.size());
  for (const auto& [depth, dot] : found) dots.push_back(dot);
  return dots;
}

}  // namespace

std::optional<ImagePlace> placeOf(const Projector::Projection& seen, const Optics& optics,
                                  std::size_t camera) {
  const ImagePlace place{camera, (seen.pixel.u + 0.5) / optics.width, (seen.pixel.v + 0.5) / optics.height};
  if (place.across >= 0 && place.across < 1 && place.down >= 0 && place.down < 1) return place;
  return std::nullopt;
}

CameraPicturesPtr drawCameras(const Rig& rig, DotColours dots, const std::vector<BoxSet>& boxes,
                              const Task& task) {
  auto pictures = std::make_shared<CameraPictures>();
  for (const std::size_t index : panoramaOrder(rig))
    pictures->cameras.push_back(
        {index, rig.cameras[index], {}, boxesInImage(boxes, rig.cameras[index].optics)});
  if (dots == DotColours::None || !rig.sweep) return pictures;
  const Field* field = dots == DotColours::Intensity ? rig.sweep->intensity() : nullptr;
  ColourScale scale{ColourMap::Plasma, 3, 50, true, " m", true, true};
  if (field != nullptr) {
    const Subset subset(rig.sweep->points.size(), kScaleSample);
    std::vector<double> values(subset.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = (*field)[subset[i]];
    scale = fitScale(std::move(values));
  }
  pictures->scale = scale;
  pictures->scaleTitle = field != nullptr ? "LiDAR points by intensity" : "LiDAR points by depth, log scale";
  parallelFor(pictures->cameras.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    CameraPicture& picture = pictures->cameras[i];
    picture.dots = dotsOf(*rig.sweep, picture.camera.optics, scale, field);
  });
  return pictures;
}

}  // namespace voxelscope
