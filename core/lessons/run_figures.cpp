#include "core/lessons/run_figures.hpp"

#include "core/base/text.hpp"
#include "core/timing/bandwidth.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

std::string nameOf(std::string words) {
  std::ranges::replace_if(
      words, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return words;
}

}  // namespace

std::string formatRatio(double ratio) {
  return formatNumber(ratio, 3) + "×";
}

void addTimingFigures(Figures& figures, const std::string& side, const Timings& timings, double firstCallMs) {
  const auto add = [&](const std::string& name, std::string value) {
    figures.values[side + "." + nameOf(name)] = std::move(value);
  };
  add("total", formatDuration(timings.total.median));
  add("min", formatDuration(timings.total.min));
  add("p95", formatDuration(timings.total.p95));
  add("spread", formatShare(timings.total.spread()));
  add("runs", formatCount(timings.total.count));
  add("first call", formatDuration(firstCallMs));
  add("overlap", formatShare(overlapShare(timings.trace)));
  for (const StageStatistics& stage : timings.stages)
    add("stage." + stage.name, formatDuration(stage.ms.median));
  for (const Bandwidth& row : timings.bandwidths) {
    add("rate." + row.what, formatNumber(row.achieved()) + " GB/s");
    if (row.ceiling > 0) add("ceiling." + row.what, formatNumber(row.ceiling) + " GB/s");
    if (row.ceiling > 0) add("share." + row.what, formatShare(row.achieved() / row.ceiling));
  }
  if (!timings.gpu) return;
  add("device", formatDuration(timings.gpu->device.median));
  add("pageable", formatDuration(timings.gpu->pageable.median));
  add("copies", formatDuration(timings.gpu->copies.median));
  add("transfers", formatShare(transferShare(timings)));
}

void addSpeedupFigures(Figures& figures, const std::vector<Speedup>& speedups) {
  for (const Speedup& speedup : speedups) figures.values["speedup." + speedup.kind] = speedup.verdict;
}

}  // namespace voxelscope
