#include "core/lessons/run_figures.hpp"

#include "core/normals/sort_and_reduce.hpp"
#include "core/sparse/report/text.hpp"

namespace voxelscope {
namespace {

std::string nameOf(std::string words) {
  std::ranges::replace_if(
      words, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return words;
}

std::string times(double ratio) {
  return formatNumber(ratio, 3) + "×";
}

double shareOf(std::size_t part, std::size_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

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

Figures figuresOf(const NormalsReport& report, const Inspection* selected) {
  Figures figures;
  if (report.run(0) == nullptr) return figures;
  const NormalsResult& result = *report.run(0)->result;
  const std::string unit = " " + std::string(report.input.unit());
  figures.values = {{"points", formatCount(result.points.used)},
                    {"voxels", formatCount(result.voxels.size())},
                    {"voxel", formatNumber(result.settings.voxel) + unit},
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
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

Figures figuresOf(const BevReport& report) {
  Figures figures;
  const BevMapPtr map = report.map(0);
  if (!map) return figures;
  const BevJob& job = report.frame.job;
  figures.values = {{"cameras", formatCount(job.rig->cameras.size())},
                    {"cells", formatCount(map->grid.cells())},
                    {"channels", formatCount(map->channels())},
                    {"filled", formatShare(shareOf(map->filledCells(), map->grid.cells()))}};
  if (job.features && job.settings.lifts()) {
    const std::size_t depths = job.settings.depthSamples().size();
    const std::size_t pixels = job.features->values.size() / job.features->shape.at(1);
    figures.values.insert({{"depths", formatCount(depths)},
                           {"pixels", formatCount(pixels)},
                           {"samples", formatCount(pixels * depths)}});
  }
  if (const auto& table = report.run(0)->tableMs) figures.values["a.table"] = formatDuration(table->median);
  addSpeedupFigures(figures, report.speedups());
  return figures;
}

Figures figuresOf(const SparseReport& report, std::size_t layer) {
  Figures figures;
  if (!report.facts || layer >= report.facts->size()) return figures;
  const LayerFacts& facts = report.facts->at(layer);
  figures.values = {{"layer.in", formatCount(facts.inSites)},
                    {"layer.out", formatCount(facts.sites)},
                    {"layer.growth", times(shareOf(facts.sites, facts.inSites))},
                    {"layer.new", formatCount(facts.newSites)},
                    {"layer.pairs", formatCount(facts.pairs)},
                    {"layer.pairs_a_site", formatNumber(shareOf(facts.pairs, facts.sites), 2)},
                    {"layer.occupancy", formatShare(facts.occupancy)},
                    {"layer.multiply_adds", formatLarge(facts.multiplyAdds)},
                    {"layer.dense_multiply_adds", formatLarge(report.job.steps[layer].denseMultiplyAdds())}};
  if (const std::vector<LayerTimes>& timed = report.run(0)->layerTimes; !timed.empty()) {
    figures.values["layer.time"] = formatDuration(timed[layer].compute.median);
    if (const auto& book = timed[layer].book)
      figures.values["layer.book_time"] = formatDuration(book->median);
  }
  addSpeedupFigures(figures, report.speedups());
  return figures;
}

Figures figuresOf(const ImageReport& report, const PixelOwner* owner) {
  const ImageJob& job = report.job;
  Figures figures{{{"width", formatCount(job.image->width)},
                   {"height", formatCount(job.image->height)},
                   {"pixels", formatCount(job.input().pixels())},
                   {"frames", formatCount(job.settings.frames)},
                   {"block_size", formatCount(job.settings.blockSize)},
                   {"bytes.in", formatBytes(static_cast<std::size_t>(report.traffic().inputBytes))},
                   {"bytes.out", formatBytes(static_cast<std::size_t>(report.traffic().resultBytes))}}};
  if (const auto& d = report.difference)
    figures.values.insert({{"differing", formatCount(d->differingPixels)},
                           {"differing_share", formatShare(shareOf(d->differingPixels, d->pixels))},
                           {"difference.max", formatCount(d->largest)},
                           {"difference.mean", formatNumber(d->mean)}});
  if (const ImageRun* a = report.run(0); a != nullptr && a->uploadsMs)
    figures.values.insert({{"a.uploads", formatDuration(a->uploadsMs->median)},
                           {"a.over_uploads", times(a->timings.total.median / a->uploadsMs->median)}});
  if (owner != nullptr)
    figures.values.insert({{"pixel.x", formatCount(owner->pixel.x)},
                           {"pixel.y", formatCount(owner->pixel.y)},
                           {"pixel.thread", formatCount(owner->thread)},
                           {"pixel.block", formatCount(owner->block())},
                           {"pixel.thread_in_block", formatCount(owner->threadInBlock())},
                           {"pixel.warp", formatCount(owner->warpInBlock())},
                           {"pixel.lane", formatCount(owner->lane())},
                           {"warp.sectors", formatCount(owner->sectors())},
                           {"warp.pixels", formatCount(kWarpThreads * pixelsPerThread(owner->kernel))},
                           {"warp.used", formatShare(owner->usedShare())},
                           {"blocks", formatCount(blocksLaunched(owner->kernel, job))}});
  addSpeedupFigures(figures, report.speedups());
  return figures;
}

}  // namespace voxelscope
