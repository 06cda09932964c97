#include "core/bev/report/json.hpp"

#include "core/bev/parameters.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json toJson(const BevRun& run, bool isFile) {
  const BevMap& map = *run.map;
  Json json{{"shape", map.features.shape},
            {"filled_cells", map.filledCells()},
            {"filled_share", static_cast<double>(map.filledCells()) / map.grid.cells()}};
  if (isFile) return json;
  json["samples"] = std::accumulate(map.counts.begin(), map.counts.end(), std::uint64_t{0});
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

Json bevParametersJson(const BevSettings& settings) {
  const BevGrid grid = settings.grid();
  Json json = parametersJson(kBevParameters, settings);
  if (settings.method == BevMethod::FastBev) json["slope"] = {settings.slope.x, settings.slope.y};
  json.update({{"x_min", grid.xMin}, {"y_min", grid.yMin}});
  return json;
}

std::string bevJson(const BevReport& report) {
  const BevJob& job = report.frame.job;
  Json input = job.rig->sweep ? extentJson(*job.rig->sweep)
                              : Json{{"points", 0}, {"finite_points", 0}, {"min", nullptr}, {"max", nullptr}};
  input.update({{"rig", job.rig->name},
                {"format", job.rig->sweep ? Json(job.rig->sweep->sources.at(0).format) : Json()},
                {"cameras", Json::array()},
                {"features", job.features ? Json(job.features->shape) : Json()}});
  for (const Camera& camera : job.rig->cameras) input["cameras"].push_back(camera.name);
  for (const Camera& camera : job.rig->cameras) {
    if (camera.offsetMs)
      input["image_offsets"].push_back({{"camera", camera.name}, {"seconds", *camera.offsetMs / 1000}});
  }

  Json json = commonJson(report.machine, input, report.input.loadMs, report.warnings());
  json.update({{"parameters", bevParametersJson(job.settings)},
               {"preparation", stagesJson(report.frame.preparation)}});
  addSides(json, report,
           [&](std::size_t side) { return toJson(*report.run(side), report.sides[side].side.isFile()); });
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

  return jsonText(json);
}

}  // namespace voxelscope
