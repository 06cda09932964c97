#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json machineJson(const Machine& machine) {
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

}  // namespace

// File and field names need not be valid UTF-8. Escaping all but ASCII keeps their controls off a terminal.
std::string jsonText(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

Json headJson(const Machine& machine, const std::vector<std::string>& warnings) {
  Json json{{"format", kReportFormat}, {"machine", machineJson(machine)}, {"warnings", warnings}};
  if (machine.gpu.usable()) json["gpu_startup_ms"] = onceJson(machine.gpu.startupMs);
  return json;
}

Json commonJson(const Machine& machine, const Json& input, double loadMs,
                const std::vector<std::string>& warnings) {
  Json json = headJson(machine, warnings);
  json.update({{"input", input}, {"load_ms", onceJson(loadMs)}});
  return json;
}

Json extentJson(const Cloud& cloud) {
  const Box<double>& bounds = cloud.fileBounds();
  return {{"points", cloud.points.size()},
          {"finite_points", cloud.finitePoints + cloud.leftOut.total()},
          {"withheld", cloud.leftOut.withheld},
          {"no_return", cloud.leftOut.noReturn},
          {"unit", cloud.coordinates.unit ? Json(cloud.coordinates.unitSymbol()) : Json()},
          {"min", bounds.empty() ? Json() : vectorJson(bounds.min)},
          {"max", bounds.empty() ? Json() : vectorJson(bounds.max)}};
}

Json vectorJson(Vec3d v) {
  return {v.x, v.y, v.z};
}

Json timesJson(const Statistics& ms) {
  return {
      {"median", ms.median}, {"min", ms.min}, {"p95", ms.p95}, {"spread", ms.spread()}, {"count", ms.count}};
}

Json onceJson(double ms) {
  return timesJson(summarise({ms}));
}

Json stagesJson(const std::vector<StageStatistics>& stages) {
  Json list = Json::array();
  for (const StageStatistics& stage : stages)
    list.push_back({{"name", stage.name}, {"time_ms", timesJson(stage.ms)}});
  return list;
}

Json causesJson(const MismatchCauses& causes) {
  Json list = Json::array();
  for (const auto& [key, evidence] : causes) list.push_back({{"cause", key}, {"evidence", evidence}});
  return list;
}

Json runJson(const RunRecord& run) {
  Json json{{"first_call_ms", onceJson(run.firstCallMs)}};
  if (run.threads > 0) json["threads"] = run.threads;
  if (run.memoryBytes > 0) json["memory_bytes"] = run.memoryBytes;
  if (!run.timings) return json;
  const Timings& timings = *run.timings;
  json.update({{"total_ms", timesJson(timings.total)}, {"stages", stagesJson(timings.stages)}});
  for (const Bandwidth& row : timings.bandwidths)
    json["bandwidth"].push_back({{"name", row.what},
                                 {"bytes", row.bytes},
                                 {"gb_per_s", row.achieved()},
                                 {"ceiling_gb_per_s", row.ceiling > 0 ? Json(row.ceiling) : Json()}});
  if (timings.fit) json["fit_ms"] = timesJson(*timings.fit);
  if (const auto& gpu = timings.gpu) {
    json.update({{"device_ms", timesJson(gpu->device)},
                 {"copies_ms", timesJson(gpu->copies)},
                 {"pageable_total_ms", timesJson(gpu->pageable)},
                 {"transfer", transferName(gpu->transfer)},
                 {"route", gpu->route}});
  }
  return json;
}

void addSpeedups(Json& report, const std::vector<Speedup>& speedups) {
  for (const Speedup& speedup : speedups)
    report["speedup"][speedup.kind] = {{"ratio", speedup.ratio}, {"boundary", speedup.boundary}};
}

std::string errorJson(const std::string& message) {
  return jsonText({{"format", kReportFormat}, {"error", message}, {"warnings", Json::array()}});
}

}  // namespace voxelscope
