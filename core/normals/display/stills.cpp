#include "core/normals/display/stills.hpp"

#include "core/display/cloud_layer.hpp"
#include "core/normals/display/error_histogram.hpp"
#include "core/normals/display/voxel_layers.hpp"

namespace voxelscope {

std::vector<Still> stillsOf(const NormalsReport& report) {
  const Input& input = report.input;
  const Cloud& cloud = *input.cloud;
  OrbitCamera camera;
  camera.reset(input.survey, cloud.viewpoint - cloud.origin);
  VoxelStyle style{{}, cloud.origin, {}, camera.upAxis(), input.survey.spacing};
  std::vector<Still> stills{stillOf(
      "The cloud", cloudLayer(cloud, cloudColourings(cloud).at(0), style.up, {}, style.budget), camera)};
  if (report.run(0) == nullptr) return stills;

  const NormalsResult& a = *report.run(0)->result;
  stills.push_back(stillOf("A: " + report.label(0), *makeVoxelLayer(a, nullptr, style), camera));
  style.choices.voxelColouring = VoxelColouring::Uncertainty;
  if (const auto& comparison = report.comparison) {
    const LayerPtr errors =
        makeErrorLayer(a, *report.run(1)->result, *comparison, errorScale(*comparison, true), style);
    stills.push_back(stillOf("Angle from A to " + report.label(1), *errors, camera));
  } else {
    stills.push_back(stillOf("Estimated error of A", *makeVoxelLayer(a, nullptr, style), camera));
  }
  return stills;
}

}  // namespace voxelscope
