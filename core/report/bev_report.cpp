#include "core/report/bev_report.hpp"

#include "core/base/text.hpp"
#include "core/report/json_parts.hpp"
#include "core/report/tables.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

double filledShare(const BevMap& map) {
  return static_cast<double>(map.filledCells()) / map.grid.cells();
}

std::string settingsText(const BevSettings& settings) {
  std::string text(keyOf(settings.method));
  if (settings.lifts())
    text += fmt::format(", {} at {}", formatCount(settings.depthSamples().size(), "depth"),
                        depthsText(settings.depths));
  if (settings.method == BevMethod::FastBev)
    return text + fmt::format(", from cell {} at z = {:.6g} m", settings.centred ? "centres" : "corners",
                              fmt::join(settings.heights, ", "));
  return text + fmt::format(", z from {} to {} m", settings.grid().zMin, settings.grid().zMax);
}

std::string inputText(const BevReport& report) {
  const BevJob& job = report.frame.job;
  const Rig& rig = *job.rig;
  const BevGrid grid = job.settings.grid();
  std::string text = labelledLine(
      "Rig", fmt::format("{}: {}, {}; loaded in {}", rig.name, formatCount(rig.cameras.size(), "camera"),
                         rig.sweep ? formatCount(rig.sweep->points.size(), "point") : "no sweep",
                         formatDuration(report.loadMs)));
  if (job.features)
    text += labelledLine("Features", shapeText(job.features->shape) + " from " + report.frame.featureSource);
  if (!report.frame.weightSource.empty())
    text += labelledLine("Weights", "from " + report.frame.weightSource);
  text += labelledLine("Method", settingsText(job.settings));
  text += labelledLine("Grid", fmt::format("{} x {} cells of {} m, from ({}, {}) m", grid.columns, grid.rows,
                                           grid.cell, grid.xMin, grid.yMin));
  for (const StageStatistics& stage : report.frame.preparation)
    text += labelledLine("Before", fmt::format("{}: {} on the CPU, in no total below", stage.name,
                                               formatDuration(stage.ms.median)));
  return text + machineLines(report.machine);
}

std::string runText(const BevRun& run, const std::string& side) {
  const BevMap& map = *run.map;
  std::string text = fmt::format(
      "\n{}{}{}: {}, {} of {} filled ({:.1f}%)\n", side, printable(run.backend),
      !run.timings ? "" : (run.threads == 0 ? " (GPU)" : " (" + formatCount(run.threads, "thread") + ")"),
      shapeText(map.features.shape), formatCount(map.filledCells()), formatCount(map.grid.cells(), "cell"),
      100 * filledShare(map));
  if (!run.timings) return text;
  NamedStatistics more;
  if (run.poolMs) more.emplace_back("pool alone, channel-last", *run.poolMs);
  if (run.tableMs) more.emplace_back("table, once a calibration", *run.tableMs);
  text += timingDetails(*run.timings, run.firstCallMs, more);
  text += fmt::format("  Its buffers take {} of {} memory.\n", formatBytes(run.memoryBytes),
                      run.threads == 0 ? "GPU" : "host");
  if (!run.soak) return text;
  const Statistics latency = summarise(run.soak->latenciesMs);
  const std::vector<std::size_t>& memory = run.soak->memoryBytes;
  return text + fmt::format(
                    "  Soak of {}: median {}, P95 {}, P99 {}, worst {}.\n  Memory in use {}: {} after the "
                    "first, {} at most, {} after the last.\n",
                    formatCount(latency.count, "frame"), formatDuration(latency.median),
                    formatDuration(latency.p95), formatDuration(latency.p99), formatDuration(latency.max),
                    run.threads == 0 ? "on the whole GPU" : "by this process", formatBytes(memory.front()),
                    formatBytes(std::ranges::max(memory)), formatBytes(memory.back()));
}

std::string differenceText(const BevDifference& d) {
  if (d.differingValues == 0 && d.filledOnlyInA + d.filledOnlyInB == 0)
    return fmt::format("A and B are equal in all {}.", formatCount(d.values, "value"));
  return fmt::format(
      "A and B differ in {} of {}, in {}, by at most {:.3g} and {:.3g} on average. Not finite on one side: "
      "{}. Filled only in A: {}; only in B: {}.",
      formatCount(d.differingValues), formatCount(d.values, "value"), formatCount(d.differingCells, "cell"),
      d.largest, d.mean, formatCount(d.nonFiniteMismatches), formatCount(d.filledOnlyInA),
      formatCount(d.filledOnlyInB));
}

Json toJson(const BevSettings& settings) {
  const BevGrid grid = settings.grid();
  Json json{{"method", keyOf(settings.method)}};
  for (const BevParameter& parameter : kBevParameters)
    json[std::string(parameter.key)] = settings.*parameter.member;
  if (settings.lifts()) json["depths"] = depthsText(settings.depths);
  if (settings.method == BevMethod::FastBev)
    json.update({{"heights", settings.heights}, {"centred", settings.centred}});
  json.update({{"x_min", grid.xMin}, {"y_min", grid.yMin}});
  return json;
}

Json toJson(const BevRun& run) {
  const BevMap& map = *run.map;
  Json json{{"backend", run.timings ? run.backend : "file"},
            {"shape", map.features.shape},
            {"filled_cells", map.filledCells()},
            {"filled_share", filledShare(map)}};
  if (!run.timings) {
    json["file"] = run.backend;
    return json;
  }
  json["samples"] = std::accumulate(map.counts.begin(), map.counts.end(), std::uint64_t{0});
  if (run.threads > 0) json["threads"] = run.threads;
  json.update({{"memory_bytes", run.memoryBytes}, {"first_call_ms", onceJson(run.firstCallMs)}});
  json.update(timingsJson(*run.timings));
  if (run.tableMs) json["table_ms"] = timesJson(*run.tableMs);
  if (run.poolMs) json["pool_ms"] = timesJson(*run.poolMs);
  if (!run.soak) return json;
  const Statistics latency = summarise(run.soak->latenciesMs);
  const std::vector<std::size_t>& memory = run.soak->memoryBytes;
  json["soak"] = {{"latency_ms", timesJson(latency)},
                  {"first_bytes", memory.front()},
                  {"most_bytes", std::ranges::max(memory)},
                  {"last_bytes", memory.back()},
                  {"latencies", run.soak->latenciesMs}};
  json["soak"]["latency_ms"].update({{"p99", latency.p99}, {"max", latency.max}});
  return json;
}

}  // namespace

std::vector<std::string> BevReport::warnings() const {
  std::vector<std::string> all = frame.warnings;
  const BevMap& map = *runs.at(0).map;
  if (map.filledCells() == 0)
    all.emplace_back("Nothing lands in the grid. Check the range, the height limits and the poses.");
  const auto nonFinite =
      std::ranges::count_if(map.features.values, [](float value) { return !std::isfinite(value); });
  if (nonFinite > 0)
    all.push_back(
        "The map holds NaN or infinity, which came from its input: " + formatCount(nonFinite, "value") + ".");
  if (frame.job.settings.method != BevMethod::Lidar) return all;
  const std::size_t points = frame.job.rig->sweep->points.size();
  const std::size_t used = std::accumulate(map.counts.begin(), map.counts.end(), std::size_t{0});
  if (used < points / 2)
    all.push_back(fmt::format("Only {} of {} lie within the range and the height limits.", formatCount(used),
                              formatCount(points, "point")));
  return all;
}

std::vector<Speedup> BevReport::speedups() const {
  if (runs.size() < 2) return {};
  return voxelscope::speedups({.backend = runs[0].backend, .timings = runs[0].timings},
                              {.backend = runs[1].backend, .timings = runs[1].timings});
}

std::string bevText(const BevReport& report) {
  std::string text = inputText(report);
  for (std::size_t side = 0; side < report.runs.size(); ++side)
    text += runText(report.runs[side], report.runs.size() > 1 ? sideLetter(side) + ", " : "");
  if (report.fused) text += "\nFused: " + shapeText(report.fused->features.shape) + ".\n";
  if (report.difference) text += "\n" + differenceText(*report.difference) + "\n";
  for (const Speedup& speedup : report.speedups()) text += speedup.sentence() + "\n";
  return text;
}

std::string bevJson(const BevReport& report) {
  const BevJob& job = report.frame.job;
  Json input = job.rig->sweep ? extentJson(*job.rig->sweep)
                              : Json{{"points", 0}, {"finite_points", 0}, {"min", nullptr}, {"max", nullptr}};
  input.update({{"rig", job.rig->name},
                {"cameras", Json::array()},
                {"features", job.features ? Json(job.features->shape) : Json()}});
  for (const Camera& camera : job.rig->cameras) input["cameras"].push_back(camera.name);

  Json json = commonJson(report.machine, input, report.loadMs, report.warnings());
  json.update({{"parameters", toJson(job.settings)}, {"preparation", stagesJson(report.frame.preparation)}});
  for (const BevRun& run : report.runs) json["runs"].push_back(toJson(run));
  if (report.fused) json["fused_shape"] = report.fused->features.shape;
  if (const auto& d = report.difference) {
    json["comparison"] = {{"values", d->values},
                          {"differing_values", d->differingValues},
                          {"differing_cells", d->differingCells},
                          {"max_abs", d->largest},
                          {"mean_abs", d->mean},
                          {"non_finite_mismatches", d->nonFiniteMismatches},
                          {"filled_only_in_a", d->filledOnlyInA},
                          {"filled_only_in_b", d->filledOnlyInB}};
  }
  addSpeedups(json, report.speedups());
  return jsonText(json);
}

}  // namespace voxelscope
