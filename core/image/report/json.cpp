#include "core/image/report/report.hpp"
#include "core/report/chrome_trace.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {
namespace {

Json runJson(const ImageReport& report, std::size_t side) {
  const ImageRun& run = report.runs[side];
  Json json{{"backend", run.backend}, {"first_call_ms", onceJson(run.firstCallMs)}};
  if (run.threads > 0) json["threads"] = run.threads;
  if (!run.timed()) return json;
  json.update(timingsJson(run.timings));
  if (run.uploadsMs) json["uploads_ms"] = timesJson(*run.uploadsMs);
  for (const Bandwidth& row : report.bandwidths(side))
    json["bandwidth"].push_back({{"name", row.what},
                                 {"bytes", row.bytes},
                                 {"gb_per_s", row.achieved()},
                                 {"ceiling_gb_per_s", row.ceiling > 0 ? Json(row.ceiling) : Json()}});
  return json;
}

}  // namespace

std::string imageJson(const ImageReport& report) {
  const ImageSettings& settings = report.job.settings;
  Json json = commonJson(
      report.machine,
      {{"file", report.name}, {"width", report.job.image->width}, {"height", report.job.image->height}},
      report.loadMs, report.warnings());
  json["parameters"] = {{"op", keyOf(settings.op)}, {"pinned", settings.pinned}};
  for (const ImageParameter& parameter : kImageParameters)
    json["parameters"][std::string(parameter.key)] = settings.*parameter.member;
  for (std::size_t side = 0; side < report.runs.size(); ++side) json["runs"].push_back(runJson(report, side));
  for (const std::string& side : report.request.sides) addDeclined(json, side, report.refusalFor(side));
  if (const auto& d = report.difference)
    json["comparison"] = {{"pixels", d->pixels},
                          {"differing_pixels", d->differingPixels},
                          {"max_abs", d->largest},
                          {"mean_signed", d->mean}};
  addSpeedups(json, report.speedups());
  json["verdict"] = report.verdict();
  return jsonText(json);
}

std::string chromeTrace(const ImageReport& report) {
  std::vector<NamedTimings> sides;
  for (const ImageRun& run : report.runs)
    sides.emplace_back(NamedTimings{run.backend, run.timings}).timings.trace = run.trace;
  return chromeTrace(sides, report.machine, report.name);
}

}  // namespace voxelscope
