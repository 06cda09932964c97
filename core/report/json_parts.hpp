#pragma once

#include "core/bench/machine.hpp"
#include "core/bench/normals_timing.hpp"

#include <nlohmann/json.hpp>

// What the JSON of every command has in common.
namespace voxelscope {

using Json = nlohmann::ordered_json;

std::string jsonText(const Json& json);

/// `format`, `machine`, `warnings`, `input` and the times that are in no other figure.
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

}  // namespace voxelscope
