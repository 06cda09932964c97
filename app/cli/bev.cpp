#include "app/cli/options.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/npy.hpp"
#include "core/report/bev_report.hpp"
#include "kernels/gpu.hpp"

#include <map>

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
  std::optional<std::string> against;
  std::optional<std::string> fuseWith;
  std::size_t soakFrames = 0;
  std::optional<std::string> save;
  std::optional<std::string> saveCounts;
  std::optional<std::string> saveRig;
  TimingOptions timing;
};

bool isFileName(const std::string& name) {
  return name.find_first_of("./") != std::string::npos;
}

/// Reads "CAM_FRONT:yaw=1,z=-0.1".
void applyNudge(Rig& rig, const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const auto camera = std::ranges::find(rig.cameras, text.substr(0, colon), &Camera::name);
  if (colon == std::string::npos || camera == rig.cameras.end())
    throw UsageError("--nudge takes a camera of this rig, as in NAME:yaw=1,z=-0.1, and not " +
                     inQuotes(text));
  Nudge nudge;
  const std::map<std::string_view, double*> targets{
      {"yaw", &nudge.yawDegrees}, {"pitch", &nudge.pitchDegrees}, {"roll", &nudge.rollDegrees},
      {"x", &nudge.shift.x},      {"y", &nudge.shift.y},          {"z", &nudge.shift.z}};
  for (const std::string_view part : split(std::string_view(text).substr(colon + 1), ',')) {
    const std::vector<std::string_view> words = split(part, '=');
    const double value = parseNumber(words.back()).value_or(NAN);
    if (words.size() != 2 || !targets.contains(words[0]) || !std::isfinite(value))
      throw UsageError("--nudge takes yaw, pitch and roll in degrees and x, y and z in metres, and not " +
                       inQuotes(part));
    *targets.at(words[0]) = value;
  }
  camera->optics.toLidar = nudged(camera->optics.toLidar, nudge);
}

/// Everything that can be refused before any work is done.
void check(Options& options) {
  if (options.rig.empty()) std::swap(options.rig, options.overrides.sweep);
  if (options.rig.empty()) throw UsageError("name a rig with --rig, or a point cloud with --input");
  if (options.method) options.settings.method = parseBevMethod(*options.method);
  if (options.depths) options.settings.depths = parseDepths(*options.depths);
  if (options.size) options.sources.size = parsePixelSize(*options.size);
  validate(options.settings);
  requireBackend(bevBackends(), options.backend);
  if (options.against && !isFileName(*options.against)) requireBackend(bevBackends(), options.against);
  if (options.fuseWith && options.fuseWith != "lidar" && !isFileName(*options.fuseWith))
    throw UsageError("--fuse takes lidar or a .npy file");
  if (options.save && options.save == options.saveCounts)
    throw UsageError(*options.save + ": two outputs have this name");
  for (const auto& output : {options.save, options.saveCounts}) {
    if (output) checkNpyPath(*output);
    refuseToOverwrite(output, {options.sources.features, options.sources.weights,
                               options.against.value_or(""), options.fuseWith.value_or("")});
  }
  if (options.saveRig && !lowerCase(*options.saveRig).ends_with(".json"))
    throw UsageError(*options.saveRig + ": a rig is saved as .json");
  if (options.saveRig) const AtomicFile trial(*options.saveRig);
  refuseToOverwrite(options.saveRig, {options.rig});
}

/// An option that the method would pass over is a mistake worth hearing of.
std::vector<std::string> unusedOptions(const Options& options) {
  const BevMethod method = options.settings.method;
  const FrameSources& sources = options.sources;
  std::vector<std::string> warnings;
  for (const auto& [flags, unused] :
       {std::pair("--depths", options.depths && !options.settings.lifts()),
        {"--weights", !sources.weights.empty() && method != BevMethod::LiftSum},
        {"--heights or --centred",
         (!options.settings.heights.empty() || options.settings.centred) && method != BevMethod::FastBev},
        {"features",
         method == BevMethod::Lidar && (sources.size || !(sources.features + sources.backbone).empty())}}) {
    if (unused) warnings.push_back(std::string(keyOf(method)) + " does not use " + flags + ".");
  }
  return warnings;
}

BevRun runBackend(const Options& options, const std::optional<std::string>& name, const BevJob& job,
                  std::size_t soakFrames = 0) {
  const BevBackend& backend = requireBackend(bevBackends(), name);
  try {
    BevSession session(backend, job, options.timing.threads);
    session.time(options.timing.repetition);
    if (soakFrames > 0) session.soak(soakFrames);
    return session.run();
  } catch (const Error& failure) {
    throw Error(job.rig->name + ": " + backend.name + " did not run: " + failure.what());
  }
}

/// Errors of shape and grid get the file's name.
template <class Action>
auto naming(const std::string& file, const Action& action) {
  try {
    return action();
  } catch (const Error& failure) {
    throw Error(file + ": " + failure.what());
  }
}

BevMapPtr fusedMap(const Options& options, const std::string& other, BevReport& report) {
  const BevJob& job = report.frame.job;
  BevSettings settings = job.settings;
  settings.method = BevMethod::Lidar;
  BevMap second;
  if (other == "lidar") {
    const BevFrame pillars = prepareFrame(job.rig, settings, {}, {});
    for (const std::string& warning : pillars.warnings) {
      if (std::ranges::count(report.frame.warnings, warning) == 0) report.frame.warnings.push_back(warning);
    }
    second =
        *BevSession(requireBackend(bevBackends(), options.backend == "cuda-basic" ? "cuda" : options.backend),
                    pillars.job, options.timing.threads)
             .run()
             .map;
  } else {
    second = openBevMap(other, settings, report.frame.warnings);
  }
  return naming(other, [&] { return std::make_shared<const BevMap>(fuse(*report.runs[0].map, second)); });
}

void save(const Options& options, const BevReport& report) {
  const BevMap& map = *report.runs[0].map;
  if (options.save) saveNpy(report.fused ? report.fused->features : map.features, *options.save);
  if (options.saveCounts)
    saveNpy({{map.features.shape[1], map.features.shape[2]}, {map.counts.begin(), map.counts.end()}},
            *options.saveCounts);
  if (options.saveRig) saveRig(*report.frame.job.rig, *options.saveRig);
}

ExitCode runBev(Options options, bool json) {
  check(options);
  const Stopwatch loading;
  Rig rig = openRig(options.rig, options.overrides);
  const double loadMs = loading.ms();
  for (const std::string& nudge : options.nudges) applyNudge(rig, nudge);
  if (!options.method && rig.cameras.empty()) options.settings.method = BevMethod::Lidar;

  BevReport report{describeMachine(gpuInfo()),
                   prepareFrame(std::make_shared<const Rig>(std::move(rig)), options.settings,
                                options.sources, Repetition::brief()),
                   loadMs};
  const BevJob& job = report.frame.job;
  std::ranges::copy(unusedOptions(options), std::back_inserter(report.frame.warnings));
  report.runs.push_back(runBackend(options, options.backend, job, options.soakFrames));
  if (options.fuseWith) report.fused = fusedMap(options, *options.fuseWith, report);
  // Saved first, since A's map is worth having whatever becomes of B.
  save(options, report);
  if (const auto& other = options.against) {
    report.runs.push_back(isFileName(*other) ? BevRun{*other, 0,
                                                      std::make_shared<const BevMap>(openBevMap(
                                                          *other, job.settings, report.frame.warnings))}
                                             : runBackend(options, other, job));
    report.difference = naming(*other, [&] { return compareMaps(*report.runs[0].map, *report.runs[1].map); });
  }
  print(json ? bevJson(report) : bevText(report));
  printWarnings(report.warnings());
  return kSuccess;
}

}  // namespace

Action defineBev(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  const auto add = [&](const char* group, const std::string& flag, auto& target, const char* type,
                       const std::string& help) {
    return command.add_option(flag, target, help)->type_name(type)->group(group);
  };
  add("Input", "--rig", options->rig, "FILE",
      "A rig (.json), a KITTI calibration (.txt), sample:street, or a point cloud");
  add("Input", "-i,--input", options->overrides.sweep, "FILE",
      "The LiDAR sweep, in place of the rig's or with no rig");
  add("Input", "--images", options->overrides.images, "FILE", "The cameras' images, in place of the rig's");
  add("Input", "--nudge", options->nudges, "NAME:yaw=DEG,...",
      "Turn a camera by yaw, pitch and roll, or move it by x, y and z");
  CLI::Option* features =
      add("Features", "--features", options->sources.features, "IN.npy",
          "float32 [cameras, C, h, w], spanning the whole images; by default their colour and a filter bank");
  add("Features", "--backbone", options->sources.backbone, "IN.onnx",
      "A network that takes [1, 3, rows, columns] and gives [1, C, h, w]")
      ->excludes(features);
  add("Features", "--size", options->size, "ROWSxCOLUMNS",
      "Of the filter bank's output (by default 64 rows) or the backbone's input (256x704)")
      ->excludes(features);
  add("Features", "--weights", options->sources.weights, "IN.npy",
      "For lift-sum, [cameras, depths, h, w]; by default from the sweep");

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
      .add_flag("--centred", options->settings.centred,
                "For fast-bev, project cell centres, not corners as Fast-BEV does")
      ->group("Settings");

  add("Options", "--backend", options->backend, "NAME",
      "cuda, cuda-basic, cpu or reference; by default the fastest available");
  add("Options", "--against", options->against, "SIDE", "Side B: a backend, or a finished map as .npy");
  add("Options", "--fuse", options->fuseWith, "MAP",
      "Stack another map on A's before saving: lidar, or a .npy");
  options->timing.addTo(command);
  add("Timing", "--soak", options->soakFrames, "FRAMES",
      "Also run side A for so many frames in a row, for latency and memory")
      ->check(CLI::Range(1, 1'000'000));
  add("Output", "--save", options->save, "OUT.npy", "Save A's map as float32 [C, y, x]");
  add("Output", "--save-counts", options->saveCounts, "OUT.npy",
      "Save the samples in each of A's cells as float32 [y, x]");
  add("Output", "--save-rig", options->saveRig, "OUT.json", "Save the rig, with any nudges");
  return [options](bool json) { return runBev(*options, json); };
}

}  // namespace voxelscope::cli
