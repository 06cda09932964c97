#include "app/cli/options.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/evaluator.hpp"
#include "core/bev/report/json.hpp"
#include "core/bev/report/page.hpp"
#include "core/bev/report/text.hpp"
#include "core/bev/study/study.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/npy.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {
namespace {

struct Options {
  std::string rig;
  RigOverrides overrides;
  std::optional<std::string> method;
  std::optional<std::string> depths;
  std::optional<std::string> size;
  BevSettings settings;
  FrameSources sources;
  std::vector<std::string> nudges;
  std::optional<std::string> backend;
  std::optional<std::string> map;
  std::optional<std::string> against;
  bool bUnnudged = false;
  std::optional<std::string> fuseWith;
  std::size_t soakFrames = 0;
  std::optional<std::string> save;
  std::optional<std::string> saveCounts;
  std::optional<std::string> saveRig;
  TimingOptions timing;
  OutputOptions output;
};

void protect(const Options& options, const std::vector<std::string>& inputs) {
  checkOutputs({options.save, options.saveCounts}, inputs);
  options.output.check(inputs);
}

/// Everything that can be refused before any work is done.
void check(Options& options) {
  if (options.rig.empty()) std::swap(options.rig, options.overrides.sweep);
  if (options.rig.empty() && !options.map)
    throw UsageError("name a rig with --rig, a point cloud with --input, or a finished map with --map");
  if (options.map && !isMapFile(*options.map)) throw UsageError("--map takes a .npy file");
  const bool backendB = options.against && !isMapFile(*options.against);
  if (options.rig.empty() && backendB) throw UsageError("a backend as side B needs --rig or --input");
  if (options.bUnnudged && (!backendB || options.nudges.empty()))
    throw UsageError("--b-unnudged needs --nudge, and a backend for --against");
  if (options.method) options.settings.method = parseBevMethod(*options.method);
  if (options.depths) options.settings.depths = parseDepths(*options.depths);
  if (options.size) options.sources.size = parsePixelSize(*options.size);
  validate(options.settings);
  requireBackend(bevBackends(), options.backend);
  if (backendB) requireBackend(bevBackends(), options.against);
  if (options.fuseWith && options.fuseWith != kFuseLidar && !isMapFile(*options.fuseWith))
    throw UsageError("--fuse takes lidar or a .npy file");
  for (const auto& output : {options.save, options.saveCounts}) {
    if (output) checkNpyPath(*output);
  }
  protect(options, {options.sources.features, options.sources.weights, options.map.value_or(""),
                    options.against.value_or(""), options.fuseWith.value_or(""), options.rig,
                    options.overrides.sweep});
  if (options.saveRig && !lowerCase(*options.saveRig).ends_with(".json"))
    throw UsageError(*options.saveRig + ": a rig is saved as .json");
  if (options.saveRig) const AtomicFile trial(*options.saveRig);
  refuseToOverwrite(options.saveRig, {options.rig});
}

/// An option that the method would pass over is a mistake worth hearing of.
std::vector<std::string> unusedOptions(const Options& options) {
  const BevMethod method = options.settings.method;
  const FrameSources& sources = options.sources;
  if (options.map && (!options.against || isMapFile(*options.against)) &&
      (options.method || options.depths || sources != FrameSources()))
    return {"A finished map does not use a method, depths or features."};
  std::vector<std::string> warnings;
  for (const auto& [flags, unused] :
       {std::pair("--depths", options.depths && !options.settings.lifts()),
        {"--weights", !sources.weights.empty() && method != BevMethod::LiftSum},
        {"--heights or --centred",
         (!options.settings.heights.empty() || options.settings.centred || options.settings.alongGround) &&
             method != BevMethod::FastBev},
        {"features", method == BevMethod::Lidar && (sources.size || sources.colourAlone ||
                                                    !(sources.features + sources.backbone).empty())}}) {
    if (unused) warnings.push_back(std::string(keyOf(method)) + " does not use " + flags + ".");
  }
  return warnings;
}

void save(const Options& options, const BevReport& report) {
  if (options.save) saveMap(report, *options.save);
  if (options.saveCounts) saveCounts(report, *options.saveCounts);
  if (options.saveRig) saveRig(*report.frame.job.rig, *options.saveRig);
  if (options.output.any())
    options.output.save([&](const std::string& path) { saveBevStudy({report}, path); }, pageOf(report));
}

BevRequest requestOf(const Options& options, const Rig& rig) {
  BevRequest request{options.settings,
                     options.sources,
                     std::vector<Nudge>(rig.cameras.size()),
                     {options.map.value_or(requireBackend(bevBackends(), options.backend).name),
                      options.against.value_or("")},
                     options.bUnnudged,
                     options.fuseWith.value_or("")};
  for (const std::string& nudge : options.nudges) parseNudge(nudge, rig, request.nudges);
  return request;
}

ExitCode runBev(Options options, bool json) {
  check(options);
  const BevInput input = options.rig.empty() ? inputForMapAlone(options.map.value_or(""))
                                             : openBevInput(options.rig, options.overrides);
  protect(options, {input.rig->sweepPath});
  if (!options.method && input.rig->cameras.empty()) options.settings.method = BevMethod::Lidar;
  BevReport report = BevReport::blank(options.output.machine(), input, requestOf(options, *input.rig));
  answer(report, bevBackends(), {options.timing.threads, options.timing.repetition, options.soakFrames});
  std::ranges::copy(unusedOptions(options), std::back_inserter(report.frame.warnings));
  const std::vector<std::string> refusals = report.refusals();
  if (report.run(0) == nullptr || !report.fusionRefusal.empty()) throw Error(refusals.at(0));
  // A's map is worth having whatever became of B, but a bad file leaves nothing to report.
  save(options, report);
  if (!refusals.empty() && report.sides[1].isFile()) throw Error(refusals[0]);
  print(json ? bevJson(report) : bevText(report));
  printWarnings(report.warnings());
  return reportRefusals(refusals);
}

auto adderTo(CLI::App& command) {
  return [&command](const char* group, const std::string& flag, auto& target, const char* type,
                    const std::string& help) {
    return command.add_option(flag, target, help)->type_name(type)->group(group);
  };
}

void addRigAndFeatures(CLI::App& command, Options* options) {
  const auto add = adderTo(command);
  add("Input", "--rig", options->rig, "FILE",
      "A rig (.json), a KITTI calibration (.txt), sample:street, or a point cloud");
  add("Input", "-i,--input", options->overrides.sweep, "FILE",
      "The LiDAR sweep, in place of the rig's or with no rig");
  add("Input", "--images", options->overrides.images, "FILE", "The cameras' images, in place of the rig's");
  CLI::Option* mend =
      command
          .add_flag("--mend-rig", options->overrides.mend,
                    "Cure inverted poses, x-forward camera axes, and intrinsics of a resized image")
          ->group("Input");
  command
      .add_flag("--trust-rig", options->overrides.trust,
                "Use the rig as it is, although it looks like one of those mistakes")
      ->excludes(mend)
      ->group("Input");
  add("Input", "--nudge", options->nudges, "NAME:yaw=DEG,...",
      "Turn a camera by yaw, pitch and roll, or move it by x, y and z");
  CLI::Option* features =
      add("Features", "--features", options->sources.features, "IN.npy",
          "float32 [cameras, C, h, w], spanning the whole images; by default their colour and a filter bank");
  CLI::Option* backbone = add("Features", "--backbone", options->sources.backbone, "IN.onnx",
                              "A network that takes [1, 3, rows, columns] and gives [1, C, h, w]")
                              ->excludes(features);
  add("Features", "--backbone-output", options->sources.output, "NAME",
      "Which output holds the features, if the backbone has several")
      ->needs(backbone);
  command
      .add_flag("--colour", options->sources.colourAlone, "The images' colour alone, without the filter bank")
      ->excludes(features)
      ->excludes(backbone)
      ->group("Features");
  add("Features", "--size", options->size, "ROWSxCOLUMNS",
      "Of the filter bank's output (by default 64 rows) or the backbone's input (256x704)")
      ->excludes(features);
  add("Features", "--weights", options->sources.weights, "IN.npy",
      "For lift-sum, [cameras, depths, h, w]; by default from the sweep");
}

}  // namespace

Action defineBev(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  const auto add = adderTo(command);
  addRigAndFeatures(command, options.get());

  add("Settings", "--method", options->method, "NAME",
      "lift-max (the default), lift-sum, fast-bev, or lidar (the default with no cameras)");
  for (const BevParameter& parameter : kBevParameters)
    add("Settings", std::string(parameter.flag), options->settings.*parameter.member, "m",
        std::string(parameter.help))
        ->capture_default_str();
  add("Settings", "--depths", options->depths, "FROM:TO:COUNT,...",
      "Samples along each ray; by default " + depthsText(options->settings.depths));
  add("Settings", "--heights", options->settings.heights, "Z,...",
      "For fast-bev, the z of each level; by default the ground's")
      ->delimiter(',');
  command
      .add_flag("--along-ground", options->settings.alongGround,
                "For fast-bev, tilt the given heights with the ground, as the default level is")
      ->group("Settings");
  command
      .add_flag("--centred", options->settings.centred,
                "For fast-bev, project cell centres, not corners as Fast-BEV does")
      ->group("Settings");

  CLI::Option* backend = add("Options", "--backend", options->backend, "NAME",
                             "cuda, cuda-basic, cpu or reference; by default the fastest available");
  CLI::Option* map =
      add("Options", "--map", options->map, "IN.npy", "A finished [C, y, x] as side A, in place of a backend")
          ->excludes(backend);
  add("Options", "--against", options->against, "SIDE", "Side B: a backend, or a finished map as .npy");
  command.add_flag("--b-unnudged", options->bUnnudged, "Side B uses the rig without the nudges");
  add("Options", "--fuse", options->fuseWith, "MAP",
      "Stack another map on A's before saving: lidar, or a .npy");
  addImportOptions(command, options->overrides.import);
  options->timing.addTo(command);
  add("Timing", "--soak", options->soakFrames, "FRAMES",
      "Also run side A for so many frames in a row, for latency and memory")
      ->check(CLI::Range(1, 1'000'000))
      ->excludes(map);
  add("Output", "--save", options->save, "OUT.npy", "Save A's map as float32 [C, y, x]");
  add("Output", "--save-counts", options->saveCounts, "OUT.npy",
      "Save the samples in each of A's cells as float32 [y, x]")
      ->excludes(map);
  add("Output", "--save-rig", options->saveRig, "OUT.json", "Save the rig, with any nudges");
  options->output.addTo(command, false);
  return [options](bool json) { return runBev(*options, json); };
}

}  // namespace voxelscope::cli
