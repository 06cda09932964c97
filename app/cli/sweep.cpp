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
  NormalsSettings base = options.settings.overSuggested(input);
  Sweep sweep{options.output.machine(),
              backend,
              hasTruth(*input.cloud) ? Measure::Truth : Measure::HeldOut,
              options.settings.values(kVoxelParameter),
              {},
              {}};
  if (options.measure) sweep.measure = parseMeasure(*options.measure);
  if (sweep.measure == Measure::File) sweep.measureFile = options.measure.value();
  sweep.import = options.import;
  if (sweep.voxels.empty()) sweep.voxels = voxelsAround(base);
  for (const Method method : options.settings.methods()) {
    base.method = method;
    const std::vector<double>& given = options.settings.values(reachParameter(method));
    const std::vector<double> reaches = given.empty() ? reachesAround(base) : given;
    if (sweep.tiles.empty()) {
      sweep.reaches = reaches;
      sweep.plan(base);
    } else {
      sweep.addMethod(base, reaches);
    }
  }
  return sweep;
}

/// A study opens on a result, so it gets one: at the suggested setting, against the truth if there is one.
ReportPtr reportAt(const NormalsSettings& settings, const Options& options, const Input& input,
                   const std::string& backend) {
  NormalsReport report =
      NormalsReport::blank(options.output.machine(), input, {{{Side::Kind::Backend, backend}, settings}});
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

ExitCode sweepSettings(const Options& options, const Input& input, const NormalsBackend& backend, bool json) {
  Sweep sweep = planSweep(options, input, backend.name);
  runSweep(sweep, input, backend, options.timing.threads, options.timing.repetition, {});
  if (std::ranges::none_of(sweep.tiles, &SweepTile::hasResult))
    throw Error(input.cloud->name() + ": " + backend.name + " did not run: " + sweep.tiles.back().refusal +
                ".");
  if (options.output.any()) {
    const auto suggestion = suggest(sweep);
    options.output.save({.report = reportAt(sweep.tiles[suggestion ? suggestion->tile : 0].settings, options,
                                            input, backend.name),
                         .sweep = sweep});
  }
  print(json ? sweepJson(input, sweep)
             : (options.csv ? csvText(sweepTable(sweep)) : sweepText(input, sweep)));
  printWarnings(sweepWarnings(input, sweep));
  return kSuccess;
}

}  // namespace

Action defineSweep(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  addInputOption(command, options->inputs)->required();
  addBackendOption(command, options->backend, normalsBackends().names());
  command
      .add_option("--measure", options->measure,
                  "truth, which samples have; held-out, which needs none; stored; a mesh; a .normals file; "
                  "stability, between frames with poses; or registration")
      ->type_name("NAME");
  command.add_flag("--sizes", options->sizes,
                   "Sweep the input's size on every backend, in place of the settings");
  command.add_flag("--csv", options->csv, "Print CSV alone on standard output");
  options->settings.addTo(command, SettingsOptions::Role::Sweep);
  addFilterOptions(command, options->filter);
  addImportOptions(command, options->import);
  options->timing.addTo(command);
  options->output.addTo(command, false);
  command.footer(
      "--voxel and --normal-radius (for knn, --neighbours) take lists such as 0.02,0.05,0.1. By default they "
      "surround the suggested settings.");
  return [options](bool json) {
    check(*options, json);
    chooseFrame(*options);
    const NormalsBackend& backend = normalsBackends().choose(options->backend);
    const Input input = openFor(options->inputs, backend.onGpu(), options->import, options->filter);
    return (options->sizes ? sweepSizes : sweepSettings)(*options, input, backend, json);
  };
}

}  // namespace voxelscope::cli
