#include "core/bev/report/figures.hpp"

#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"
#include "core/lessons/run_figures.hpp"

#include <fmt/core.h>

namespace voxelscope {

Figures figuresOf(const BevReport& report) {
  Figures figures;
  const BevMapPtr map = report.map(0);
  if (!map) return figures;
  const BevJob& job = report.frame.job;
  figures.values = {{"cameras", formatCount(job.rig->cameras.size())},
                    {"cells", formatCount(map->grid.cells())},
                    {"channels", formatCount(map->channels())},
                    {"filled", fmt::format("{:.1f}%", 100 * shareOf(map->filledCells(), map->grid.cells()))}};
  if (job.features && job.settings.lifts()) {
    const std::size_t depths = job.settings.depthSamples().size();
    const std::size_t pixels = job.features->values.size() / job.features->shape.at(1);
    figures.values.insert({{"depths", formatCount(depths)},
                           {"pixels", formatCount(pixels)},
                           {"samples", formatCount(pixels * depths)}});
  }
  if (const auto& table = report.run(0)->tableMs) figures.values["a.table"] = formatDuration(table->median);
  addParameterFigures(figures, kBevParameters, job.settings);
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

}  // namespace voxelscope
