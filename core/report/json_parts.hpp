#pragma once

#include "core/base/parameter.hpp"
#include "core/cloud/cloud.hpp"
#include "core/report/json_format.hpp"
#include "core/report/mismatch_cause.hpp"
#include "core/run/sides.hpp"
#include "core/timing/machine.hpp"

#include <nlohmann/json.hpp>

// What the JSON of every command has in common.
namespace voxelscope {

using Json = nlohmann::ordered_json;

std::string jsonText(const Json& json);

/// `format`, `machine`, `warnings` and the GPU's start-up.
Json headJson(const Machine& machine, const std::vector<std::string>& warnings);
/// The same, with `input` and its loading.
Json commonJson(const Machine& machine, const Json& input, double loadMs,
                const std::vector<std::string>& warnings);

/// `points`, `finite_points`, `min` and `max`.
Json extentJson(const Cloud& cloud);
Json vectorJson(Vec3d v);

/// Every key that ends in _ms has one shape, even for something that happens only once.
Json timesJson(const Statistics& ms);
Json onceJson(double ms);
Json stagesJson(const std::vector<StageStatistics>& stages);
/// The keys of a backend's run that say how it ran: its threads, memory and times.
Json runJson(const RunRecord& run);

void addSpeedups(Json& report, const std::vector<Speedup>& speedups);

Json causesJson(const MismatchCauses& causes);

/// Adds `runs`, `declined`, `speedup` and `gate`. `describe(side)` gives the keys of a run that are
/// the pipeline's own.
template <class Report, class Describe>
void addSides(Json& json, const Report& report, const Describe& describe) {
  json["runs"] = json["declined"] = Json::array();
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const auto& [side, run, refusal] = report.sides[i];
    if (!refusal.empty()) json["declined"].push_back({{"backend", side.name}, {"reason", refusal}});
    if (!run) continue;
    Json& entry = json["runs"].emplace_back(Json{{"backend", side.isFile() ? "file" : side.name}});
    if (side.isProgram()) entry["backend"] = side.name;
    if (side.isFile() && !side.isProgram()) entry["file"] = side.name;
    if (side.isBackend()) entry.update(runJson(*run));
    entry.update(describe(i));
  }
  addSpeedups(json, speedups(report));
  if (const auto& failures = report.gateFailures)
    json["gate"] = {{"passed", failures->empty()}, {"failures", *failures}};
}

/// The parameters of a table that apply to these settings, under their keys.
template <class Table, class Settings>
Json parametersJson(const Table& table, const Settings& settings) {
  Json json = Json::object();
  forEachParameter(table, [&]<class P>(const P& parameter) {
    if (!parameter.appliesTo(settings)) return;
    Json& entry = json[std::string(parameter.key)];
    if constexpr (P::kIsNumber) {
      const auto value = settings.*parameter.member;
      entry =
          parameter.steps == Parameter::Steps::Whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
    } else if constexpr (P::kIsSwitch || std::is_same_v<typename P::Type, std::vector<double>>) {
      entry = settings.*parameter.member;
    } else {
      entry = parameter.textIn(settings);
    }
  });
  return json;
}

}  // namespace voxelscope
