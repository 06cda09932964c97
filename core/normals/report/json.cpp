#include "core/normals/report/json.hpp"

#include "core/normals/parameters.hpp"
#include "core/report/common_text.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json toJson(NormalsSettings settings) {
  settings.voxel = settings.askedVoxel();
  return parametersJson(kAllNormalsParameters, settings);
}

Json toJson(const AppliedRule& applied) {
  return {{"rule", infoOf(applied.rule).key}, {"reason", applied.reason}};
}

/// Those whose sensor the file states or implies.
Json scansJson(const Cloud& cloud) {
  Json scans = Json::array();
  for (const Scan& scan : cloud.scansOf(cloud.points.size())) {
    if (scan.clue != SensorClue::None)
      scans.push_back({{"points", scan.count}, {"sensor", vectorJson(scan.sensor)}});
  }
  return scans;
}

Json toJson(const Input& input) {
  const Cloud& cloud = *input.cloud;
  Json files = Json::array();
  for (const CloudSource& source : cloud.sources)
    files.push_back({{"name", source.name}, {"format", source.format}, {"points", source.points}});
  Json fields = Json::array();
  for (const Field& field : cloud.fields) fields.push_back(field.name);
  Json json = extentJson(cloud);
  json.update({{"files", files},
               {"fields", fields},
               {"colour", !cloud.colours.empty()},
               {"rows", cloud.rows},
               {"scans", scansJson(cloud)},
               {"converted", cloud.coordinates.converts() ? Json(cloud.coordinates.change) : Json()},
               {"origin", vectorJson(cloud.origin)},
               {"viewpoint", vectorJson(cloud.viewpoint)},
               {"spacing", input.survey.spacing > 0 ? Json(input.survey.spacing) : Json()},
               {"suggested", toJson(suggestSettings(input))}});
  json["frames"] = 1;
  for (const CloudSource& source : cloud.sources) {
    if (source.faces > 0) json["faces"] = json.value("faces", std::size_t{0}) + source.faces;
    if (source.place) json.update({{"frames", source.place->frames}, {"frame", source.place->frame}});
  }
  if (!input.filter.empty()) json["filter"] = input.filter.text();
  return json;
}

Json parametersOf(const NormalsSide& side, const NormalsSettings& settings) {
  if (side.kind == Side::Kind::Backend) return toJson(settings);
  if (side.isProgram()) return {{"voxel", side.settings.voxel}, {"normal_radius", side.settings.radius}};
  return {{"voxel",
           side.settings.voxel > 0 || side.kind != Side::Kind::File ? Json(side.settings.voxel) : Json()}};
}

Json toJson(const NormalsSide& side, const NormalsRun& run) {
  const NormalsResult& result = *run.result;
  Json json{{"parameters", parametersOf(side, result.settings)},
            {"voxels", result.voxels.size()},
            {"valid_normals", result.counts.validNormals},
            {"status",
             {{"ok", result.counts.ok}, {"unstable", result.counts.unstable}, {"none", result.counts.none}}},
            {"points",
             {{"used", result.points.used},
              {"non_finite", result.points.nonFinite},
              {"out_of_range", result.points.outOfRange},
              {"withheld", result.points.withheld},
              {"no_return", result.points.noReturn},
              {"filtered", result.points.filtered}}}};
  if (side.kind == Side::Kind::Mesh) json["points"]["far_from_mesh"] = result.points.farFromMesh;

  if (const auto& times = run.program) {
    json.update({{"process_ms", onceJson(times->processMs)}, {"self_reported", Json::array()}});
    for (const StageTime& time : times->selfReported)
      json["self_reported"].push_back({{"name", time.name}, {"time_ms", onceJson(time.ms)}});
  }
  if (!result.library.empty()) json["library"] = result.library;
  if (result.settings.isGivenCentroids()) json["given_centroids"] = true;
  for (const CloudTile& tile : result.tiles)
    json["tiles"].push_back({{"min", vectorJson(tile.bounds.min)},
                             {"max", vectorJson(tile.bounds.max)},
                             {"points", tile.points},
                             {"halo_points", tile.haloPoints}});
  if (!result.fitted()) return json;
  json["orientation"] = toJson(result.facing());
  if (run.timings && run.timings->gpu && result.settings.method == Method::Radius)
    json["rings"] = static_cast<std::uint64_t>(searchRings(result.settings));
  return json;
}

Json accuracyJson(double rmsDegrees, std::span<const double> sharesWithin) {
  Json json{{"rmse_deg", rmsDegrees}};
  for (std::size_t i = 0; i < kWithinDegrees.size(); ++i)
    json["within_" + std::to_string(kWithinDegrees.at(i)) + "_deg"] = sharesWithin[i];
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
  json.update(accuracyJson(comparison.rmsDegrees, comparison.sharesWithin));
  json.update({{"wrong_way", comparison.wrongWayShare()},
               {"far_from_mesh", comparison.farFromMesh},
               {"unseen", comparison.unseen},
               {"agree", comparison.agrees()}});
  json.update({{"sign_flips", comparison.signFlips},
               {"clear_flips", comparison.clearFlips},
               {"opposite_signs", comparison.oppositeSigns},
               {"tie_pairs", comparison.countsTies ? Json(comparison.tiePairs) : Json()},
               {"tie_voxels", comparison.countsTies ? Json(comparison.tieVoxels) : Json()},
               {"neighbours_differ", ofNeighbours(comparison.neighboursDiffer)},
               {"stable", angles(comparison.stable)},
               {"same_neighbours", ofNeighbours(angles(comparison.sameNeighbours))}});
  if (comparison.matching == Matching::Nearest) json["reach"] = comparison.reach;
  return json;
}

Json common(const Machine& machine, const Input& input, const std::vector<std::string>& warnings) {
  return commonJson(machine, toJson(input), input.loadMs, warnings);
}

}  // namespace

std::string infoJson(const Machine& machine, const InputInfo& info) {
  Json json = info.input ? common(machine, *info.input, info.warnings) : headJson(machine, info.warnings);
  if (!info.input) json["input"] = {{"frames", nullptr}, {"points", nullptr}};
  Json& topics = json["input"]["topics"] = Json::array();
  for (const Topic& topic : info.topics)
    topics.push_back({{"name", topic.name}, {"type", topic.type}, {"frames", topic.messages}});
  return jsonText(json);
}

std::string normalsJson(const NormalsReport& report,

                        const std::vector<std::string>& savingWarnings) {
  Json json = common(report.machine, report.input, report.warnings());
  for (const std::string& warning : savingWarnings) json["warnings"].push_back(warning);
  json["parameters"] = parametersOf(report.sides.at(0).side, report.sides[0].side.settings);
  addSides(json, report,
           [&](std::size_t side) { return toJson(report.sides[side].side, *report.run(side)); });
  const auto facing = report.facing();
  json["orientation"] = facing ? toJson(*facing) : Json();
  if (report.comparison) {
    json["comparison"] = toJson(*report.comparison);
    Json& causes = json["comparison"]["diagnosis"] = Json::array();
    for (const Explanation& each : report.diagnosis.value_or(Explanations()))
      causes.push_back({{"cause", each.names().key}, {"evidence", each.evidence}});
  }
  if (report.comparison && report.comparison->followsPcl)
    json["comparison"]["follows_pcl_rule"] = {{"side", sideLetter(*report.comparison->followsPcl)},
                                              {"viewpoint", vectorJson(report.comparison->pclViewpoint)}};

  return jsonText(json);
}

std::string sweepJson(const Input& input, const Sweep& sweep) {
  Json json = common(sweep.machine, input, sweepWarnings(input, sweep));
  json["measure"] = {{"name", sweep.measureName()}, {"definition", sweep.definition()}};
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
                    {sweep.errorKey(), tile.score.mean},
                    {"covered", tile.score.covered},
                    {sweep.timeKey(), timesJson(tile.totalMs)},
                    {"pareto", std::ranges::count(front, i) > 0}});
      entry[sweep.rmsKey()] = tile.score.rms;
      if (sweep.measuresAngles()) entry.update(accuracyJson(tile.score.rms, tile.score.sharesWithin));
    }
    json[tile.hasResult() ? "runs" : "declined"].push_back(entry);
  }
  const auto suggestion = suggest(sweep);
  json["suggestion"] = suggestion ? Json{{"parameters", toJson(sweep.tiles[suggestion->tile].settings)},
                                         {"reason", suggestion->reason}}
                                  : Json();
  return jsonText(json);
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
  return jsonText(json);
}

}  // namespace voxelscope
