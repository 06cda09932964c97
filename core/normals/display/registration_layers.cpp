#include "core/normals/display/registration_layers.hpp"

#include "core/base/text.hpp"

namespace voxelscope {
namespace {

void addCentroids(Layer& layer, const NormalsResult& result, const Pose& pose, Vec3d origin, std::size_t most,
                  const std::function<Colour(std::size_t)>& colourOf) {
  const Subset subset(result.voxels.size(), most);
  for (std::size_t i = 0; i < subset.size(); ++i) {
    layer.points.positions.push_back((pose(result.position(result.voxels[subset[i]])) - origin).as<float>());
    layer.points.colours.push_back(colourOf(subset[i]));
  }
  if (!subset.complete())
    layer.note =
        "Showing " + formatCount(subset.size()) + " of " + formatCount(result.voxels.size(), "voxel");
}

LayerPtr finished(Layer layer, const DrawBudget& budget) {
  if (layer.points.size() > budget.mostWithoutStandIn()) layer.whileMoving = standInFor(layer.points, budget);
  return std::make_shared<const Layer>(std::move(layer));
}

}  // namespace

LayerPtr makePairLayer(const RegistrationReport& report, const Pose& transform, const DrawBudget& budget) {
  const Vec3d origin = report.source.cloud->origin;
  Layer layer;
  layer.legend = {"Voxels", {}, {{distinctColour(1), "source"}, {distinctColour(0), "target"}}};
  addCentroids(layer, *report.sourceVoxels, {}, origin, budget.points / 2,
               [](std::size_t) { return distinctColour(1); });
  addCentroids(layer, *report.targetVoxels, transform.inverse(), origin, budget.points / 2,
               [](std::size_t) { return distinctColour(0); });
  return finished(std::move(layer), budget);
}

LayerPtr makeResidualLayer(const RegistrationReport& report, const DrawBudget& budget) {
  const std::vector<float>& distances = report.after.distances;
  const Subset some(distances.size(), kScaleSample);
  std::vector<double> sample(some.size());
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = distances[some[i]];
  ColourScale scale = fitScale(std::move(sample), " " + std::string(report.source.unit()));
  scale = {ColourMap::Plasma, scale.max / 100, scale.max,         scale.max > 0,
           scale.unit,        scale.max > 0,   scale.clippedAbove};
  Layer layer;
  layer.legend = {"To the target's plane", scale, {{kMissingColour, "no partner"}}};
  addCentroids(
      layer, *report.sourceVoxels, {}, report.source.cloud->origin, budget.points,
      [&](std::size_t i) { return std::isnan(distances[i]) ? kMissingColour : scale.colour(distances[i]); });
  return finished(std::move(layer), budget);
}

}  // namespace voxelscope
