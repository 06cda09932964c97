#include "app/cli/options.hpp"
#include "core/image/evaluator.hpp"
#include "core/image/report/page.hpp"
#include "core/image/study/study.hpp"
#include "core/io/atomic_file.hpp"
#include "core/run/backend_list.hpp"
#include "kernels/image_backends.hpp"

namespace voxelscope::cli {
namespace {

struct Options {
  std::string input;
  std::string op = "gray";
  ImageSettings settings;
  bool pageable = false;
  std::optional<std::string> backend;
  std::optional<std::string> against;
  std::optional<std::string> save;
  std::optional<std::string> saveTrace;
  TimingOptions timing;
  OutputOptions output;
};

void checkOutput(const std::optional<std::string>& path, const std::string& extension,
                 const std::string& input) {
  if (!path) return;
  if (!lowerCase(*path).ends_with(extension)) throw UsageError(*path + ": it is saved as " + extension);
  refuseToOverwrite(path, {input});
  const AtomicFile trial(*path);
}

ExitCode runImage(Options options, bool json) {
  options.settings.op = parseImageOp(options.op);
  options.settings.pinned = !options.pageable;
  validate(options.settings);
  ImageRequest request{options.settings, {requireBackend(imageBackends(), options.backend).name}};
  if (options.against) request.sides[1] = requireBackend(imageBackends(), options.against).name;
  options.output.check({options.input});
  checkOutput(options.save, ".png", options.input);
  checkOutput(options.saveTrace, ".json", options.input);

  ImageReport report = blankImageReport(options.output.machine(), openImageInput(options.input), request);
  answer(report, imageBackends(), {options.timing.threads, options.timing.repetition});
  if (report.runs.empty()) throw Error(report.name + ": " + report.refusals.at(0));
  const Converted& result = *report.runs[0].result;
  if (options.output.any())
    options.output.save([&](const std::string& path) { saveImageStudy({report}, path); }, pageOf(report));
  if (options.save) savePng(result.layout.width, result.layout.height, result.bytes, *options.save);
  if (options.saveTrace) saveText(*options.saveTrace, chromeTrace(report));
  print(json ? imageJson(report) : imageText(report));
  printWarnings(report.warnings());
  return report.refusals.empty() ? kSuccess : kFailure;
}

}  // namespace

Action defineImage(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command
      .add_option(
          "-i,--input", options->input,
          "A PNG or JPEG; sample:chart?size=vga, 720p, 1080p, 4k, 8k or WIDTHxHEIGHT; or sample:colours")
      ->type_name("IMAGE")
      ->required();
  command
      .add_option("--op", options->op,
                  "gray (RGB to grey), swap (BGR to RGB), or fused (the swap and then the grey, in one pass)")
      ->capture_default_str();
  for (const ImageParameter& parameter : kImageParameters)
    command
        .add_option(std::string(parameter.flag), options->settings.*parameter.member,
                    std::string(parameter.help))
        ->capture_default_str();
  command.add_flag("--pageable", options->pageable,
                   "On a GPU, keep the frames in ordinary memory, and not in pinned");
  command
      .add_option("--backend", options->backend,
                  "cuda, cuda-planar, cuda-basic, cpu, opencv, reference or float-truncated; by default "
                  "cuda, or else cpu")
      ->type_name("NAME");
  command.add_option("--against", options->against, "A second backend, to compare and to time")
      ->type_name("NAME");
  options->timing.addTo(command);
  options->output.addTo(command, false);
  command.add_option("--save", options->save, "Save side A's result")->type_name("OUT.png")->group("Output");
  command.add_option("--save-trace", options->saveTrace, "Save each side's timeline as a Chrome trace")
      ->type_name("OUT.json")
      ->group("Output");
  return [options](bool json) { return runImage(*options, json); };
}

}  // namespace voxelscope::cli
