#include "app/cli/sides.hpp"
#include "core/base/text.hpp"
#include "core/io/point_table.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/save/folder_plan.hpp"
#include "core/normals/save/save_points.hpp"
#include "core/report/json_parts.hpp"
#include "kernels/gpu.hpp"

#include <fmt/format.h>

#include <iostream>

namespace voxelscope::cli {

ExitCode SidesCommand::runFolder(const std::string& extension, bool json) const {
  check({backendSide()});
  if (output.any() || !flips.empty())
    throw UsageError("with a folder, --save-points is the only output, and there is no --flip");
  const NormalsBackend& chosen = normalsBackends().choose(backend);
  NormalsEstimator estimator(chosen, timing.threads);
  const std::vector<FolderStep> steps = planFolder(inputs, pointsPath.value(), extension, import);

  Json files = Json::array();
  std::vector<std::string> warnings;
  std::size_t failed = 0;
  for (const FolderStep& step : steps) {
    Json entry{{"name", step.input}};
    std::string outcome;
    const std::string failure = refusalOf([&] {
      PointTable table;
      const Input input = openFor({step.input}, chosen.onGpu(), step.import, filter, &table);
      const NormalsSettings asked = settings.overSuggested(input);
      const NormalsResultPtr result =
          estimator.compute(input.cloud, settingsToRun(asked, input.survey.spacing));
      std::ranges::copy(input.cloud->warnings, std::back_inserter(warnings));
      for (const std::string& warning : resultWarnings(*result))
        warnings.push_back(step.input + ": " + warning);
      std::ranges::copy(savePoints(input, std::move(table), *result, step.output),
                        std::back_inserter(warnings));
      entry.update({{"output", step.output},
                    {"points", input.cloud->points.size()},
                    {"filtered", result->points.filtered},
                    {"backend", estimator.backend().name},
                    {"parameters", parametersJson(kAllNormalsParameters, asked)}});
      outcome = fmt::format("{}: {}, {}", step.output, formatCount(input.cloud->points.size(), "point"),
                            joined(settingPhrases(asked, input.unit()), ", "));
    });
    if (!failure.empty()) {
      entry["error"] = failure;
      outcome = "failed: " + (failure.starts_with(step.input) ? failure : step.input + ": " + failure);
      ++failed;
    }
    files.push_back(entry);
    std::cerr << fmt::format("[{}/{}] {}\n", files.size(), steps.size(), printable(outcome));
  }
  const std::size_t saved = steps.size() - failed;
  Json summary = headJson(output.machine(), warnings);
  summary.update({{"files", files}, {"saved", saved}, {"failed", failed}});
  return conclude(json ? jsonText(summary)
                       : fmt::format("Saved {} of {} into {}.\n", formatCount(saved),
                                     formatCount(steps.size(), "file"), printable(*pointsPath)),
                  json, warnings, failed == 0, std::nullopt);
}

}  // namespace voxelscope::cli
