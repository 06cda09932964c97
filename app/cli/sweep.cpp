#include "app/cli/options.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/normals/report/data_tables.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/traits.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {
namespace {

struct Options {
  std::vector<std::string> inputs;
  ImportChoices import;
  PointFilter filter;
  std::optional<std::string> backend;
  std::optional<std::string> measure;
  SettingsOptions settings;
  bool sizes = false;
  bool csv = false;
  double programSeconds = kUsualProgramSeconds;
  TimingOptions timing{Repetition::brief()};
  OutputOptions output;
};

void check(const Options& options, bool json) {
  if (options.csv && json) throw UsageError("choose one of --csv and --json");
  if (options.sizes && (options.backend || options.measure))
    throw UsageError("--sizes times every backend and measures no error");
  options.settings.check();
  const std::vector<Method> methods = options.settings.methods();
  if (options.sizes && methods.size() > 1) throw UsageError("--sizes takes one method");
  options.settings.requireUsedBy(methods);
  for (const NormalsParameter& parameter : kNormalsParameters) {
    const bool swept = !options.sizes && (parameter == kVoxelParameter ||
                                          std::ranges::count(methods, parameter, reachParameter) > 0);
    if (!swept && options.settings.values(parameter).size() > 1)
      throw UsageError(std::string(parameter.flag) + " takes one value here");
  }
  std::vector<std::string> read = filesBehind(options.inputs, options.import);
  if (options.measure && parseMeasure(*options.measure) == Measure::File) read.push_back(*options.measure);
  options.output.check(read);
}

/// A measure of pairs takes the inputs as a drive, and times each setting on one of its frames.
void chooseFrame(Options& options) {
  ImportChoices& import = options.import;
  const Measure measure = parseMeasure(options.measure.value_or("held-out"));
  const bool isDrive = takesPairs(measure) && !import.accumulate &&
                       (hasFrames(options.inputs[0]) || !import.poses.empty() ||
                        (measure == Measure::Stability && options.inputs.size() > 1));
  if (isDrive && !import.frame) import.frame = Drive(options.inputs, import).firstWithPoints();
  settleFrames(import, isDrive);
}

Sweep planSweep(const Options& options, const Input& input, const std::string& backend) {
  const NormalsSettings base = options.settings.overSuggested(input);
  Sweep sweep{options.output.machine(),
              backend,
              hasTruth(*input.cloud) ? Measure::Truth : Measure::HeldOut,
              options.settings.values(kVoxelParameter),
              {},
              {}};
  if (options.measure) sweep.measure = parseMeasure(*options.measure);
  if (sweep.measure == Measure::File) sweep.measureFile = options.measure.value();
  sweep.import = options.import;
  planAround(sweep, base, options.settings.methods(),
             [&](const NormalsParameter& reach) { return options.settings.values(reach); });
  return sweep;
}

/// A study opens on a result, so it gets one: at the suggested setting, against the truth if there is one.
ReportPtr reportAt(const NormalsSettings& settings, const Options& options, const Input& input,
                   const std::string& backend) {
  NormalsSide a = parseSide(backend, normalsBackends());
  a.settings = settings;
  a.allowedSeconds = options.programSeconds;
  NormalsReport report = NormalsReport::blank(options.output.machine(), input, {a});
  if (hasTruth(*input.cloud)) report.add({{Side::Kind::Truth, "truth"}, settings});
  NormalsEvaluator(normalsBackends(), options.timing.threads).answer(report, options.timing.repetition, {});
  return std::make_shared<const NormalsReport>(std::move(report));
}

ExitCode sweepSizes(const Options& options, const Input& input, const NormalsBackend& backend, bool json) {
  Scaling scaling{options.output.machine(), options.settings.overSuggested(input)};
  runScaling(scaling, input, normalsBackends(), options.timing.threads, options.timing.repetition, {});
  if (options.output.any())
    options.output.save(
        {.report = reportAt(scaling.settings, options, input, backend.name), .scaling = scaling});
  print(json ? scalingJson(input, scaling)
             : (options.csv ? csvText(scalingTable(scaling)) : scalingText(input, scaling)));
  printWarnings(input.cloud->warnings);
  return kSuccess;
}

Sweep sweepSettings(const Options& options, const Input& input, const NormalsBackend& backend,
                    const Task& task = {}) {
  Sweep sweep = planSweep(options, input, backend.name);
  runSweep(sweep, input, backend, options.timing.threads, options.timing.repetition, task);
  if (std::ranges::none_of(sweep.tiles, &SweepTile::hasResult))
    throw Error(input.cloud->name() + ": " + backend.name + " did not run: " + sweep.tiles.back().refusal +
                ".");
  if (options.output.any()) {
    const auto suggestion = suggest(sweep);
    options.output.save({.report = reportAt(sweep.tiles[suggestion ? suggestion->tile : 0].settings, options,
                                            input, backend.name),
                         .sweep = sweep});
  }
  return sweep;
}

NormalsBackend backendOf(const Options& options, const Given& given = {}) {
  const std::string named = options.backend.value_or("");
  if (given.function) return backendOfRows(named, given.function);
  return named.starts_with(Side::kProgramMark) ? programBackend(named, options.programSeconds)
                                               : normalsBackends().choose(options.backend);
}

void addOptions(CLI::App& command, Options* options) {
  addInputOption(command, options->inputs)->required();
  std::vector<std::string> backends = normalsBackends().names();
  backends.emplace_back("run:COMMAND");
  addBackendOption(command, options->backend, backends);
  addTimeLimit(command, options->programSeconds);
  command
      .add_option("--measure", options->measure,
                  "truth, which samples have; held-out, which needs none; stored; a mesh; a .normals file; "
                  "stability, between frames with poses; or registration")
      ->type_name("NAME");
  options->settings.addTo(command, SettingsOptions::Role::Sweep);
  addFilterOptions(command, options->filter);
  addImportOptions(command, options->import);
  options->timing.addTo(command);
  options->output.addTo(command, false);
  command.footer(
      "--voxel and --normal-radius (for knn, --neighbours) take lists such as 0.02,0.05,0.1. By default they "
      "surround the suggested settings.");
}

}  // namespace

Action defineSweep(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  addOptions(command, options.get());
  command.add_flag("--sizes", options->sizes,
                   "Sweep the input's size on every backend, in place of the settings");
  command.add_flag("--csv", options->csv, "Print CSV alone on standard output");
  return [options](bool json) {
    check(*options, json);
    chooseFrame(*options);
    const NormalsBackend backend = backendOf(*options);
    const Input input = openFor(options->inputs, backend.onGpu(), options->import, options->filter);
    if (options->sizes) return sweepSizes(*options, input, backend, json);
    const Sweep sweep = sweepSettings(*options, input, backend);
    print(json ? sweepJson(input, sweep)
               : (options->csv ? csvText(sweepTable(sweep)) : sweepText(input, sweep)));
    printWarnings(sweepWarnings(input, sweep));
    return kSuccess;
  };
}

Reply callSweep(const Words& words, const Given& given) {
  Options options;
  parseWords(words, [&](CLI::App& command) { addOptions(command, &options); });
  check(options, true);
  if (given.function && options.output.any()) throw UsageError("the sweep of a function cannot be saved");
  chooseFrame(options);
  const NormalsBackend backend = backendOf(options, given);
  const Input input =
      openFor(options.inputs, backend.onGpu(), options.import, options.filter, nullptr, given);
  const Sweep sweep = sweepSettings(options, input, backend, given.task);
  return {sweepJson(input, sweep), sweepText(input, sweep)};
}

}  // namespace voxelscope::cli
