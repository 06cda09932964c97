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
                       .repeats = report.job.levelOf(i) == report.job.levelOf(i + 1)},
                      static_cast<double>(report.facts->at(i).sites)});
  }
  if (const auto last = report.comparedLayer())
    values.push_back({{"relative", "last layer's relative error", FrameFigure::Unit::Number},
                      report.difference(*last)->relative});
  if (report.request.backward) {
    const TrainingMemory memory = report.memoryToTrain();
    const double sites = memory.sitesWithin(1e9 * report.request.cardGigabytes);
    values.push_back(
        {{"training_bytes", "bytes to train"}, static_cast<double>(memory.ofSites + memory.fixed)});
    values.push_back({{"batch_sites", "sites a batch can hold", FrameFigure::Unit::Count, true}, sites});
    values.push_back({{"batch_frames", "such frames", FrameFigure::Unit::Count, true},
                      std::floor(sites / std::max(1.0, static_cast<double>(memory.inputSites)))});
  }
  return values;
}

FrameWorker::Facts sequenceFacts(const SparseReport& last, bool sharesRange) {
  const auto& [voxel, range] = last.request.grid;
  Json parameters{{"voxel", vectorJson(voxel)}};
  if (sharesRange)
    parameters.update({{"range_min", vectorJson(range.min)}, {"range_max", vectorJson(range.max)}});
  parameters.update(parametersJson(kSparseParameters, last.request));
  return {
      {},
      0,
      fmt::format("voxel {} × {} × {} {}, {}, {}", voxel.x, voxel.y, voxel.z, last.input->unit(),
                  formatCount(last.layers(), "layer"),
                  sharesRange ? "one range for all frames" : "a range around each frame"),
      parameters,
      {"A frame's time is the net's, from its voxels on the host to its result there.",
       "The worst frame's sites set the memory that a layer needs." +
           (last.request.backward
                ? fmt::format(" A training batch is for {} GB, and for this net alone, with no optimiser.",
                              last.request.cardGigabytes)
                : "")}};
}

}  // namespace voxelscope
