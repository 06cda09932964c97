#include "core/sparse/display/stills.hpp"

#include "core/sparse/display/site_layer.hpp"

namespace voxelscope {

std::vector<Still> stillsOf(const SparseReport& report) {
  if (!report.facts) return {};
  OrbitCamera camera;
  frameSites(camera, report);
  SparseChoices choices;
  choices.rawCloud = choices.marksNew = false;
  const Still input =
      stillOf("The net's input", *makeSiteLayer(report, SparsePane::Input, choices, nullptr, {}), camera);
  choices.layer = report.layers() - 1;
  return {input, stillOf("The last layer's output",
                         *makeSiteLayer(report, SparsePane::Output, choices, nullptr, {}), camera)};
}

}  // namespace voxelscope
