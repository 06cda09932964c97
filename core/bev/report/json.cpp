#include "core/bev/report/json.hpp"

#include "core/bev/parameters.hpp"
#include "core/bev/report/text.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json shapeJson(const BevMap& map, MapAxes axes) {
  std::vector<std::size_t> shape = map.features.shape;
  if (axes == MapAxes::XY) std::swap(shape[1], shape[2]);
  return shape;
}

Json boxesJson(const std::vector<BoxSet>& sets) {
  Json list = Json::array();
  for (const BoxSet& set : sets) {
    for (const ObjectBox& box : set.boxes) {
      const Vec3d at = box.pose.translation;
      list.push_back({{"label", box.label},
                      {"points", box.points},
                      {"cells", box.cells},
                      {"filled_cells", box.filledCells},
                      {"file", set.path},
                      {"centre", {at.x, at.y, at.z}},
                      {"size", {box.size.x, box.size.y, box.size.z}},
                      {"yaw", box.yaw()},
                      {"score", box.score ? Json(*box.score) : Json()}});
    }
  }
  return list;
}

void addExtras(Json& json, const BevReport& report) {
  if (!report.request.boxes.empty()) json["boxes"] = boxesJson(report.boxes);
  if (!report.alignments.empty()) json["calibration"] = alignmentsJson(report.alignments);
  for (const auto& [name, runner, ms] : report.chain())
    json["chain"].push_back({{"name", name}, {"provider", runner}, {"time_ms", timesJson(ms)}});
  if (!report.head) return;
  for (const auto& [name, tensor] : report.head->outputs)
    json["head"].push_back({{"name", name}, {"shape", tensor->shape}});
}

Json toJson(const BevRun& run, bool isFile, MapAxes axes) {
  const BevMap& map = *run.map;
  Json json{{"shape", shapeJson(map, axes)},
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

Json alignmentsJson(const std::vector<Alignment>& alignments) {
  Json list = Json::array();
  for (const Alignment& each : alignments) {
    Json& entry = list.emplace_back(Json{{"camera", each.camera},
                                         {"score", each.score},
                                         {"best_score", each.bestScore},
                                         {"prominence", each.prominence},
                                         {"frames", each.frames},
                                         {"points", each.points}});
    if (!each.refusal.empty()) entry["error"] = each.refusal;
    for (std::size_t i = 0; i < each.axes.size(); ++i) {
      const Alignment::Axis& axis = each.axes.at(i);
      const std::string key(kNudgeParameters.at(i).key);
      entry["suggested"][key] = axis.suggested ? Json(*axis.suggested) : Json();
      entry["uncertainty"][key] = axis.uncertainty;
      entry["curves"][key] = {{"offsets", axis.offsets}, {"scores", axis.scores}};
    }
  }
  return list;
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
  addSides(json, report, [&](std::size_t side) {
    return toJson(*report.run(side), report.sides[side].side.isFile(), job.settings.axes);
  });
  if (report.fused) json["fused_shape"] = shapeJson(*report.fused, job.settings.axes);
  if (const auto& d = report.difference) {
    json["comparison"] = {{"values", d->values},
                          {"differing_values", d->differingValues},
                          {"differing_cells", d->differingCells},
                          {"max_abs", d->largest},
                          {"mean_abs", d->mean},
                          {"non_finite_mismatches", d->nonFiniteMismatches},
                          {"filled_only_in_a", d->filledOnlyInA},
                          {"filled_only_in_b", d->filledOnlyInB},
                          {"relative", d->relative},
                          {"agree", d->agrees()},
                          {"verdict", agreementText(*d)},
                          {"used_cells", d->usedCells},
                          {"off_cells", d->cellsThatAre(BevDifference::Verdict::Off)},
                          {"border_cells", d->cellsThatAre(BevDifference::Verdict::OnBorder)},
                          {"diagnosis", causesJson(report.diagnosis.value_or(MismatchCauses()))}};
  }
  addExtras(json, report);

  return jsonText(json);
}

}  // namespace voxelscope
