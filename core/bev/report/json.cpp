#include "core/bev/report/json.hpp"

#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json toJson(const BevSettings& settings) {
  const BevGrid grid = settings.grid();
  Json json{{"method", keyOf(settings.method)}};
  for (const BevParameter& parameter : kBevParameters)
    json[std::string(parameter.key)] = settings.*parameter.member;
  if (settings.lifts()) json["depths"] = depthsText(settings.depths);
  if (settings.method == BevMethod::FastBev)
    json.update({{"heights", settings.heights},
                 {"centred", settings.centred},
                 {"slope", {settings.slope.x, settings.slope.y}}});
  json.update({{"x_min", grid.xMin}, {"y_min", grid.yMin}});
  return json;
}

Json toJson(const BevRun& run, bool isFile) {
  const BevMap& map = *run.map;
  Json json{{"backend", isFile ? "file" : run.backend},
            {"shape", map.features.shape},
            {"filled_cells", map.filledCells()},
            {"filled_share", static_cast<double>(map.filledCells()) / map.grid.cells()}};
  if (isFile) {
    json["file"] = run.backend;
    return json;
  }
  json["samples"] = std::accumulate(map.counts.begin(), map.counts.end(), std::uint64_t{0});
  if (run.threads > 0) json["threads"] = run.threads;
  json.update({{"memory_bytes", run.memoryBytes}, {"first_call_ms", onceJson(run.firstCallMs)}});
  if (run.timings) json.update(timingsJson(*run.timings));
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

std::string bevJson(const BevReport& report) {
  const BevJob& job = report.frame.job;
  Json input = job.rig->sweep ? extentJson(*job.rig->sweep)
                              : Json{{"points", 0}, {"finite_points", 0}, {"min", nullptr}, {"max", nullptr}};
  input.update({{"rig", job.rig->name},
                {"format", job.rig->sweep ? Json(job.rig->sweep->sources.at(0).format) : Json()},
                {"cameras", Json::array()},
                {"features", job.features ? Json(job.features->shape) : Json()}});
  for (const Camera& camera : job.rig->cameras) input["cameras"].push_back(camera.name);

  Json json = commonJson(report.machine, input, report.input.loadMs, report.warnings());
  json.update({{"parameters", toJson(job.settings)}, {"preparation", stagesJson(report.frame.preparation)}});
  for (const BevOutcome& side : report.sides) {
    if (side.run) json["runs"].push_back(toJson(*side.run, side.isFile()));
    addDeclined(json, side.name, side.refusal);
  }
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
