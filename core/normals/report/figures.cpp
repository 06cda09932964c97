#include "core/normals/report/figures.hpp"

#include "core/base/text.hpp"
#include "core/lessons/run_figures.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/sort_and_reduce.hpp"

namespace voxelscope {

Figures figuresOf(const NormalsReport& report, const Inspection* selected) {
  Figures figures;
  if (report.run(0) == nullptr) return figures;
  const NormalsResult& result = *report.run(0)->result;
  const std::string unit = " " + std::string(report.input.unit());
  figures.values = {{"points", formatCount(result.points.used)},
                    {"voxels", formatCount(result.voxels.size())},
                    {"voxel", formatNumber(result.settings.askedVoxel()) + unit},
                    {"radius", formatNumber(result.settings.radius) + unit},
                    {"unstable", formatShare(shareOf(result.counts.unstable, result.voxels.size()))},
                    {"without_normal", formatShare(shareOf(result.counts.none, result.voxels.size()))}};
  if (report.comparison && report.comparison->all.count > 0) {
    const Statistics& angles = report.comparison->all;
    figures.values.insert({{"angle.mean", formatDegrees(angles.mean)},
                           {"angle.median", formatDegrees(angles.median)},
                           {"angle.p95", formatDegrees(angles.p95)},
                           {"angle.max", formatDegrees(angles.max)}});
  }
  if (selected != nullptr) {
    figures.values.insert({{"selected.neighbours", formatCount(selected->a.voxel.neighbours())},
                           {"selected.cause", selected->verdict.title}});
    if (!std::isnan(selected->angle)) figures.values["selected.angle"] = formatDegrees(selected->angle);
    if (selected->a.voxel.hasNormal())
      figures.values["selected.curvature"] = formatNumber(selected->a.voxel.curvature, 2);
  }
  if (const auto steps = sortAndReduce(*report.input.cloud, result.settings.voxel))
    figures.tables = {{"table.keys", keysTable(*steps)},
                      {"table.sorted", sortedTable(*steps)},
                      {"table.sums", sumsTable(*steps)},
                      {"table.centroids", centroidsTable(*steps)}};
  addParameterFigures(figures, kAllNormalsParameters, result.settings);
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

}  // namespace voxelscope
