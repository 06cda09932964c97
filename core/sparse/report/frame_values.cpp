#include "core/sparse/report/frame_values.hpp"

#include "core/base/text.hpp"
#include "core/sparse/parameters.hpp"

#include <fmt/core.h>

namespace voxelscope {

FrameValues frameValuesOf(const SparseReport& report) {
  if (!report.facts || report.input->given()) return {};
  FrameValues values{{{"points", "points"}, static_cast<double>(report.input->frames.at(0)->points.size())},
                     {{"voxels", "voxels"}, static_cast<double>(report.voxels.tensor->size())}};
  for (std::size_t i = 0; i < report.facts->size(); ++i) {
    const LayerType type = report.job.steps[i].type;
    values.push_back({{.key = fmt::format("sites/{}", i),
                       .label = fmt::format("sites {}, {}", i + 1, keyOf(type)),
                       .repeats = !changesSites(type)},
                      static_cast<double>(report.facts->at(i).sites)});
  }
  return values;
}

FrameWorker::Facts sequenceFacts(const SparseReport& last, bool sharesRange) {
  const auto& [voxel, range] = last.request.grid;
  Json parameters{{"voxel", vectorJson(voxel)}};
  if (sharesRange)
    parameters.update({{"range_min", vectorJson(range.min)}, {"range_max", vectorJson(range.max)}});
  parameters.update(parametersJson(kSparseParameters, last.request));
  return {{},
          0,
          fmt::format("voxel {} × {} × {} {}, {}, {}", voxel.x, voxel.y, voxel.z, last.input->unit(),
                      formatCount(last.layers(), "layer"),
                      sharesRange ? "one range for all frames" : "a range around each frame"),
          parameters,
          {"A frame's time is the net's, from its voxels on the host to its result there.",
           "The worst frame's sites set the memory that a layer needs."}};
}

}  // namespace voxelscope
