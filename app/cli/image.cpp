#include "app/cli/options.hpp"
#include "core/image/display/image_picture.hpp"
#include "core/image/display/stills.hpp"
#include "core/image/parameters.hpp"
#include "core/image/report/page.hpp"
#include "core/image/study/study.hpp"
#include "core/image/traits.hpp"
#include "kernels/image_backends.hpp"

#include <fmt/format.h>

namespace voxelscope::cli {
namespace {

struct Options {
  std::string input;
  ImportChoices import;
  ParameterOptions<ImageSettings> settings;
  std::optional<double> mostDifference;
  std::optional<std::string> backend;
  std::optional<std::string> against;
  std::optional<std::string> save;
  std::optional<std::string> saveTrace;
  TimingOptions timing;
  OutputOptions output;
};

std::vector<std::string> gateFailures(const ImageDifference& difference, double limit) {
  if (difference.largest <= limit) return {};
  return {fmt::format("The largest difference is {}, over the limit of {}.", difference.largest, limit)};
}

ExitCode runImage(const Options& options, bool json) {
  if (options.mostDifference && !options.against) throw UsageError("--max-abs needs --against");
  ImageRequest request{options.settings.over({options.settings.over({}).op})};
  if (!options.settings.unusedBy(request.settings).empty())
    throw UsageError("--kernel is for blur and sobel");
  validate(request.settings);
  request.sides[0] = imageBackends().choose(options.backend).name;
  if (options.against) request.sides[1] = imageBackends().choose(options.against).name;
  const std::vector<std::string> read = filesBehind({options.input}, options.import, FrameKind::Pictures);
  options.output.check(read);
  checkOutput(options.save, ".png", read);
  checkOutput(options.saveTrace, ".json", read);

  ImageReport report =
      ImageReport::blank(options.output.machine(), openImageInput(options.input, options.import), request);
  Repetition repetition = options.timing.repetition;
  repetition.measuresHostCeiling = true;
  ImageEvaluator(imageBackends(), options.timing.threads).answer(report, repetition, {}, [&] {
    requireAnswer(report);
  });
  if (options.mostDifference && report.refusals().empty())
    report.gateFailures = gateFailures(report.difference.value(), *options.mostDifference);

  if (options.output.any())
    options.output.save([&](const std::string& path) { saveImageStudy({report}, path); }, pageOf(report),
                        [&] { return stillsOf(report); }, report.gateFailures);
  if (options.save) saveResult(report.run(0)->result, *options.save);
  if (options.saveTrace) saveText(*options.saveTrace, chromeTrace(report));
  return conclude(report, json ? imageJson(report) : imageText(report), json);
}

}  // namespace

Action defineImage(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command
      .add_option("-i,--input", options->input,
                  "A PNG, JPEG, BMP, TIFF or PPM; a recording or a folder; sample:chart?size=vga, 720p, "
                  "1080p, 4k, 8k or WIDTHxHEIGHT; or sample:colours")
      ->type_name("IMAGE")
      ->required();
  options->settings.addTo(command, kImageParameters, "Settings");
  addBackendOption(command, options->backend, imageBackends().names());
  command.add_option("--against", options->against, "A second backend, to compare and to time")
      ->type_name("NAME");
  addLimit(command, "--max-abs", options->mostDifference,
           "Limit of the difference in any value, from 0 to 255", "LEVELS");
  addFrameOptions(command, options->import);
  options->timing.addTo(command);
  options->output.addTo(command, false);
  command.add_option("--save", options->save, "Save side A's result")->type_name("OUT.png")->group("Output");
  command.add_option("--save-trace", options->saveTrace, "Save each side's timeline as a Chrome trace")
      ->type_name("OUT.json")
      ->group("Output");
  return [options](bool json) { return runImage(*options, json); };
}

}  // namespace voxelscope::cli
