#include "core/report/json.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope {
namespace {

using Json = nlohmann::ordered_json;

// File and field names need not be valid UTF-8.
std::string text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json toJson(Vec3d v) {
  return {v.x, v.y, v.z};
}

Json toJson(const NormalsSettings& settings) {
  Json json;
  for (const NormalsParameter& parameter : parametersOf(settings.method)) {
    const double value = settings.*parameter.member;
    json[std::string(parameter.key)] =
        parameter.steps == Parameter::Steps::Whole ? Json(static_cast<int>(value)) : Json(value);
  }
  json["method"] = infoOf(settings.method).key;
  json["orient"] = orientationText(settings.orientation);
  return json;
}

Json toJson(const Machine& machine) {
  Json json{{"cpu", machine.cpu},
            {"threads", machine.threads},
            {"simd", machine.simd},
            {"system", machine.system},
            {"voxelscope", machine.version},
            {"compiler", machine.compiler},
            {"pcl", machine.pcl},
            {"gpu", nullptr}};
  const GpuInfo& gpu = machine.gpu;
  if (gpu.usable()) {
    json["gpu"] = {{"name", gpu.name},
                   {"compute_capability", gpu.computeCapability},
                   {"memory_bytes", gpu.memoryBytes},
                   {"cuda_driver", gpu.driver},
                   {"cuda_runtime", gpu.runtime}};
  } else {
    json["gpu_unavailable"] = gpu.unavailable;
  }
  return json;
}

Json toJson(const Input& input) {
  const Cloud& cloud = *input.cloud;
  Json files = Json::array();
  for (const CloudSource& source : cloud.sources)
    files.push_back({{"name", source.name}, {"format", source.format}, {"points", source.points}});
  Json fields = Json::array();
  for (const Field& field : cloud.fields) fields.push_back(field.name);
  return {{"points", cloud.points.size()},
          {"finite_points", cloud.finitePoints},
          {"min", cloud.bounds.empty() ? Json() : toJson(cloud.bounds.min)},
          {"max", cloud.bounds.empty() ? Json() : toJson(cloud.bounds.max)},
          {"files", files},
          {"fields", fields},
          {"colour", !cloud.colours.empty()},
          {"rows", cloud.rows},
          {"origin", toJson(cloud.origin)},
          {"viewpoint", toJson(cloud.viewpoint)},
          {"spacing", input.survey.spacing > 0 ? Json(input.survey.spacing) : Json()},
          {"suggested", toJson(suggestSettings(input))}};
}

Json times(const Statistics& ms) {
  return {
      {"median", ms.median}, {"min", ms.min}, {"p95", ms.p95}, {"spread", ms.spread()}, {"count", ms.count}};
}

/// Every key that ends in _ms has one shape, even for something that happens only once.
Json once(double ms) {
  return times(summarise({ms}));
}

Json parametersOf(const Side& side, const NormalsSettings& settings) {
  if (side.kind == Side::Kind::Backend) return toJson(settings);
  return {{"voxel", side.settings.voxel > 0 ? Json(side.settings.voxel) : Json()}};
}

Json toJson(const Side& side, const NormalsRun& run) {
  const NormalsResult& result = *run.result;
  const bool file = side.kind == Side::Kind::File;
  Json json{{"backend", file ? "file" : run.backend},
            {"parameters", parametersOf(side, result.settings)},
            {"voxels", result.voxels.size()},
            {"valid_normals", result.counts.validNormals},
            {"status",
             {{"ok", result.counts.ok}, {"unstable", result.counts.unstable}, {"none", result.counts.none}}},
            {"points",
             {{"used", result.points.used},
              {"non_finite", result.points.nonFinite},
              {"out_of_range", result.points.outOfRange}}}};
  if (file) json["file"] = side.name;
  if (!result.library.empty()) json["library"] = result.library;
  if (result.settings.keepsPoints) json["given_centroids"] = true;
  if (!result.fitted()) return json;
  if (run.threads > 0) json["threads"] = run.threads;
  json["first_call_ms"] = once(run.firstCallMs);
  if (!run.timings) return json;
  json["total_ms"] = times(run.timings->total);
  json["stages"] = Json::array();
  for (const StageStatistics& stage : run.timings->stages)
    json["stages"].push_back({{"name", stage.name}, {"time_ms", times(stage.ms)}});
  if (const auto& gpu = run.timings->gpu) {
    json["device_ms"] = times(gpu->device);
    json["copies_ms"] = times(gpu->copies);
    json["pageable_total_ms"] = times(gpu->pageable);
    json["transfer"] = transferName(gpu->transfer);
    json["route"] = gpu->route;
    if (result.settings.method == Method::Radius)
      json["rings"] = static_cast<std::uint64_t>(searchRings(result.settings));
  }
  return json;
}

Json angles(const Statistics& degrees) {
  return {{"compared", degrees.count}, {"mean_deg", degrees.mean}, {"median_deg", degrees.median},
          {"p95_deg", degrees.p95},    {"p99_deg", degrees.p99},   {"max_deg", degrees.max}};
}

Json toJson(const Comparison& comparison) {
  constexpr std::array kMatchings{"cell", "same_centroids", "nearest_centroid"};
  const auto ofNeighbours = [&](const Json& value) { return comparison.comparesNeighbours ? value : Json(); };
  Json json{{"matching", kMatchings.at(static_cast<std::size_t>(comparison.matching))},
            {"mean_distance", comparison.meanDistance},
            {"matched", comparison.matched},
            {"unmatched", comparison.unmatched()},
            {"only_in_a", comparison.onlyInA},
            {"only_in_b", comparison.onlyInB.size()},
            {"invalid", comparison.invalid},
            {"invalid_on_one_side", comparison.invalidOnOneSide}};
  json.update(angles(comparison.all));
  json.update({{"sign_flips", comparison.signFlips},
               {"tie_pairs", ofNeighbours(comparison.tiePairs)},
               {"tie_voxels", ofNeighbours(comparison.tieVoxels)},
               {"neighbours_differ", ofNeighbours(comparison.neighboursDiffer)},
               {"stable", angles(comparison.stable)},
               {"same_neighbours", ofNeighbours(angles(comparison.sameNeighbours))}});
  if (comparison.matching == Matching::Nearest) json["reach"] = comparison.reach;
  return json;
}

Json common(const Machine& machine, const Input& input, const std::vector<std::string>& warnings) {
  Json json{{"format", kReportFormat},
            {"machine", toJson(machine)},
            {"warnings", warnings},
            {"input", toJson(input)},
            {"load_ms", once(input.loadMs)}};
  if (machine.gpu.usable()) json["gpu_startup_ms"] = once(machine.gpu.startupMs);
  return json;
}

}  // namespace

std::string infoJson(const Machine& machine, const Input& input) {
  return text(common(machine, input, input.cloud->warnings));
}

std::string normalsJson(const NormalsReport& report,
                        const std::optional<std::vector<std::string>>& gateFailures) {
  Json json = common(report.machine, report.input, report.warnings());
  json["parameters"] = parametersOf(report.sides.at(0).side, report.sides[0].side.settings);
  json["runs"] = json["declined"] = Json::array();
  for (const Outcome& outcome : report.sides) {
    if (outcome.run) json["runs"].push_back(toJson(outcome.side, *outcome.run));
    if (!outcome.refusal.empty())
      json["declined"].push_back({{"backend", outcome.side.name}, {"reason", outcome.refusal}});
  }
  if (report.comparison) json["comparison"] = toJson(*report.comparison);
  for (const Speedup& speedup : speedups(report))
    json["speedup"][speedup.kind] = {{"ratio", speedup.ratio}, {"boundary", speedup.boundary}};
  if (gateFailures) json["gate"] = {{"passed", gateFailures->empty()}, {"failures", *gateFailures}};
  return text(json);
}

std::string sweepJson(const Input& input, const Sweep& sweep) {
  Json json = common(sweep.machine, input, sweepWarnings(input, sweep));
  json["measure"] = {{"name", measureKey(sweep.measure)}, {"definition", measureText(sweep.measure)}};
  json["runs"] = json["declined"] = Json::array();
  const std::vector<std::size_t> front = paretoFront(sweep);
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    const SweepTile& tile = sweep.tiles[i];
    Json entry{{"backend", sweep.backend}, {"parameters", toJson(tile.settings)}};
    if (!tile.hasResult()) {
      entry["reason"] = tile.refusal;
    } else {
      entry.update({{"voxels", tile.voxels},
                    {"valid_normals", tile.validNormals},
                    {"error_deg", tile.score.meanDegrees},
                    {"covered", tile.score.covered},
                    {"total_ms", times(tile.totalMs)},
                    {"pareto", std::ranges::count(front, i) > 0}});
    }
    json[tile.hasResult() ? "runs" : "declined"].push_back(entry);
  }
  const auto suggestion = suggest(sweep);
  json["suggestion"] = suggestion ? Json{{"parameters", toJson(sweep.tiles[suggestion->tile].settings)},
                                         {"reason", suggestion->reason}}
                                  : Json();
  return text(json);
}

std::string scalingJson(const Input& input, const Scaling& scaling) {
  Json json = common(scaling.machine, input, input.cloud->warnings);
  json["parameters"] = toJson(scaling.settings);
  json["sizes"] = scaling.sizes;
  for (const ScalingSeries& series : scaling.series) {
    json["series"].push_back({{"backend", series.backend},
                              {"median_totals", series.totalMs},
                              {"stopped", series.stopped.empty() ? Json() : Json(series.stopped)}});
  }
  const auto from = crossover(scaling);
  json["crossover_points"] = from ? Json(*from) : Json();
  json["verdict"] = scalingVerdict(scaling);
  return text(json);
}

std::string errorJson(const std::string& message) {
  return text({{"format", kReportFormat}, {"error", message}, {"warnings", Json::array()}});
}

}  // namespace voxelscope
