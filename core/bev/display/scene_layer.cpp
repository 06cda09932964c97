#include "core/bev/display/scene_layer.hpp"

#include "core/base/text.hpp"
#include "core/bev/display/rig_marks.hpp"
#include "core/display/cloud_layer.hpp"

namespace voxelscope {
namespace {

constexpr Colour kPlainColour = opaque(0xaeb6c2);
constexpr int kRayRows = 3;
constexpr int kRayColumns = 7;

Layer sweepLayer(const BevJob& job, const BevChoices& choices, const DrawBudget& budget, const Task& task) {
  const Cloud& sweep = *job.rig->sweep;
  const std::vector<CloudColouring> colourings = cloudColourings(sweep);
  const bool plain = choices.cloudColouring == 0 || choices.cloudColouring > colourings.size();
  Layer layer = cloudLayer(sweep, plain ? CloudColouring() : colourings[choices.cloudColouring - 1],
                           UpAxis::PlusZ, {}, budget, task);
  const Vec3f shift = (sweep.origin - job.settings.centre).as<float>();
  for (Vec3f& position : layer.points.positions) position = position + shift;
  if (!plain) return layer;
  std::ranges::fill(layer.points.colours, kPlainColour);
  layer.legend = {{}, {}, {{kPlainColour, "LiDAR point"}}};
  return layer;
}

void addSamples(Layer& layer, const BevJob& job) {
  const FeatureShape shape = job.shape();
  const BevGrid grid = job.settings.grid();
  const std::vector<double> depths = job.settings.depthSamples();
  const Subset rows(shape.rows, kRayRows);
  const Subset columns(shape.columns, kRayColumns);
  const auto evenly = [](std::size_t i, const Subset& few, std::size_t all) {
    return (2 * i + 1) * all / (2 * few.size());
  };
  for (std::uint32_t camera = 0; camera < shape.cameras; ++camera) {
    for (std::size_t i = 0; i < rows.size() * columns.size(); ++i) {
      const std::size_t place = evenly(i / columns.size(), rows, shape.rows) * shape.columns +
                                evenly(i % columns.size(), columns, shape.columns);
      const Vec3d ray = job.rayOf(camera * shape.perCamera() + static_cast<std::uint32_t>(place));
      for (const double depth : depths) {
        const Vec3d sample = sampleAt(job.rig->cameras[camera].optics.toLidar, ray, depth);
        if (grid.cellOf(sample) == BevGrid::kOutside) continue;
        layer.points.positions.push_back(sample.as<float>());
        layer.points.colours.push_back(distinctColour(camera));
      }
    }
  }
  layer.note += (layer.note.empty() ? "" : ". ") +
                ("Samples of " + formatCount(rows.size() * columns.size(), "ray") + " a camera");
  if (!layer.legend.scale)
    layer.legend.swatches.push_back({distinctColour(0), "sample, in its camera's colour"});
}

}  // namespace

LayerPtr makeSceneLayer(const BevJob& job, const MapPicturePtr& map, const BevChoices& choices,
                        const DrawBudget& budget, const Task& task) {
  auto layer = std::make_shared<Layer>(
      choices.cloudInScene && job.rig->sweep ? sweepLayer(job, choices, budget, task) : Layer());
  if (choices.samplesInScene && job.settings.lifts() && job.features) addSamples(*layer, job);
  if (layer->points.size() > budget.mostWithoutStandIn())
    layer->whileMoving = standInFor(layer->points, budget);
  if (!choices.mapInScene || !map) return layer;
  // A little below the ground, or it would hide half of the returns from it.
  const double sunk = 0.004 * job.settings.reach();
  const BevGrid& grid = map->grid;
  const Vec3d corner = Vec3d{grid.xMin, grid.yMin, groundOf(job) - sunk} - job.settings.centre;
  layer->carpet = Carpet{corner, grid.columns * grid.cell, grid.rows * grid.cell, {map, &map->tiles.at(0)}};
  if (!layer->legend.scale) layer->legend.title = "The map, dimmed, lies on the ground";
  return layer;
}

void frameGrid(OrbitCamera& camera, const BevJob& job) {
  const double range = job.settings.reach();
  const double ground = groundOf(job) - job.settings.centre.z;
  camera.reset({{{-range, -range, ground}, {range, range, ground + range / 10}}}, {});
  const Vec3d ahead = job.rig->forward().value_or(Vec3d{0, 1, 0});
  CameraPose pose = camera.pose();
  pose.pivot = {0, 0, ground};
  pose.distance = 2.6 * range;
  pose.yaw = std::atan2(-ahead.x, ahead.y) - 0.45;
  pose.pitch = 0.62;
  camera.setPose(pose);
}

}  // namespace voxelscope
