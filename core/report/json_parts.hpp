#pragma once

#include "core/cloud/cloud.hpp"
#include "core/report/json_format.hpp"
#include "core/timing/machine.hpp"
#include "core/timing/timings.hpp"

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
/// The keys of a run that hold its times.
Json timingsJson(const Timings& timings);
void addSpeedups(Json& report, const std::vector<Speedup>& speedups);
/// For each side. With no refusal it adds nothing to the list.
void addDeclined(Json& report, const std::string& backend, const std::string& refusal);
/// `failures` is there if a gate was set.
void addGate(Json& report, const std::optional<std::vector<std::string>>& failures);

}  // namespace voxelscope
