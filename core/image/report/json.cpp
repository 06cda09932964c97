#include "core/image/parameters.hpp"
#include "core/image/report/report.hpp"
#include "core/report/chrome_trace.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {

std::string imageJson(const ImageReport& report) {
  const ImageSettings& settings = report.job.settings;
  Json json = commonJson(
      report.machine,
      {{"file", report.name}, {"width", report.job.image->width}, {"height", report.job.image->height}},
      report.loadMs, report.warnings());
  json["parameters"] = parametersJson(kImageParameters, settings);
  addSides(json, report, [&](std::size_t side) {
    const std::optional<Statistics>& uploads = report.run(side)->uploadsMs;
    return uploads ? Json{{"uploads_ms", timesJson(*uploads)}} : Json::object();
  });
  if (const ImageRun* a = report.run(0); a != nullptr && a->result->isHistogram())
    json["histogram"] = a->result->counts();
  if (const auto& d = report.difference)
    json["comparison"] = {{"pixels", d->pixels},
                          {"differing_pixels", d->differingPixels},
                          {"max_abs", d->largest},
                          {"mean_signed", d->mean}};

  json["verdict"] = verdictOf(report.timedRuns());
  return jsonText(json);
}

std::string chromeTrace(const ImageReport& report) {
  return chromeTrace(report.timedRuns(), report.machine, report.name);
}

}  // namespace voxelscope
