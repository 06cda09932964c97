#include "app/cli/options.hpp"
#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/display/stills.hpp"
#include "core/bev/map_file.hpp"
#include "core/bev/parameters.hpp"
#include "core/bev/report/frame_values.hpp"
#include "core/bev/report/gate.hpp"
#include "core/bev/report/json.hpp"
#include "core/bev/report/page.hpp"
#include "core/bev/report/text.hpp"
#include "core/bev/study/study.hpp"
#include "core/bev/traits.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/folder.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/report/evaluating_worker.hpp"
#include "kernels/gpu.hpp"

#include <fmt/format.h>

namespace voxelscope::cli {
namespace {

struct Options {
  std::string rig;
  std::vector<std::string> inputs;
  bool sequence = false;
  RigOverrides overrides;
  ParameterOptions<BevSettings> givenSettings;
  ParameterOptions<FrameSources> givenSources;
  BevSettings settings;
  FrameSources sources;
  std::vector<std::string> nudges;
  std::optional<std::string> backend;
  std::optional<std::string> map;
  std::optional<std::string> against;
  bool bUnnudged = false;
  std::optional<std::string> fuseWith;
  std::size_t soakFrames = 0;
  MapGate gate;
  std::vector<std::string> boxes;
  bool checksCalibration = false;
  std::optional<std::string> saveHead;
  std::optional<std::string> save;
  std::optional<std::string> saveCounts;
  std::optional<std::string> saveRig;
  TimingOptions timing;
  OutputOptions output;
};

std::vector<std::optional<std::string>> outputsOf(const Options& options) {
  return {options.save, options.saveCounts, options.saveHead, options.saveRig};
}

void protect(const Options& options, const std::vector<std::string>& inputs) {
  checkOutputs(outputsOf(options), inputs);
  options.output.check(inputs);
}

/// Any of them may be a folder with a file for each frame.
std::vector<std::string> filesOfTensorsAndBoxes(const Options& options) {
  std::vector<std::string> files = options.boxes;
  for (const std::string& name : {options.sources.features, options.sources.weights, options.map.value_or(""),
                                  options.against.value_or(""), options.fuseWith.value_or("")})
    files.push_back(splitArrayName(name).first);
  return files;
}

/// Everything that can be refused before any work is done.
void check(Options& options) {
  if (options.inputs.size() > 1 && !options.sequence)
    throw UsageError("--input takes one sweep, or several with --sequence");
  if (!options.inputs.empty()) options.overrides.sweep = options.inputs[0];
  settleFrames(options.overrides.import, options.sequence);
  if (options.rig.empty()) std::swap(options.rig, options.overrides.sweep);
  if (options.rig.empty() && !options.map)
    throw UsageError("name a rig with --rig, a point cloud with --input, or a finished map with --map");
  // A folder may be named with neither a dot nor a slash.
  if (options.against && !isMapFile(*options.against) && bevBackends().find(*options.against) == nullptr &&
      isFolder(*options.against))
    *options.against += "/";
  if (options.map && !isMapFile(*options.map)) throw UsageError("--map takes a .npy file");
  const bool backendB = options.against && !isMapFile(*options.against);
  if (options.rig.empty() && backendB) throw UsageError("a backend as side B needs --rig or --input");
  if (options.bUnnudged && (!backendB || options.nudges.empty()))
    throw UsageError("--b-unnudged needs --nudge, and a backend for --against");
  if (options.gate.isSet() && !options.against)
    throw UsageError("--max-abs, --max-relative and --max-off need --against");
  if (options.boxes.size() > kMostBoxSets) throw UsageError("--boxes takes one file or two");
  if (options.saveHead) checkNpzPath(*options.saveHead);
  options.settings = options.givenSettings.over(settingsOf(options.givenSettings.over({}).convention));
  options.sources = options.givenSources.over({});
  validate(options.settings);
  bevBackends().choose(options.backend);
  if (backendB) bevBackends().choose(options.against);
  if (options.fuseWith && options.fuseWith != kFuseLidar && !isMapFile(*options.fuseWith))
    throw UsageError("--fuse takes lidar or a .npy file");
  for (const auto& output : {options.save, options.saveCounts}) {
    if (output) checkNpyPath(*output);
  }
  const std::vector<std::string> tensorsAndBoxes = filesOfTensorsAndBoxes(options);
  protect(options, tensorsAndBoxes);
  protectFolders(outputsOf(options), tensorsAndBoxes);
  protect(options, filesBehind({options.rig, options.overrides.sweep}, options.overrides.import));
  checkOutput(options.saveRig, ".json");
}

/// An option that the method would pass over is a mistake worth hearing of.
std::vector<std::string> unusedOptions(const Options& options) {
  const BevMethod method = options.settings.method;
  const FrameSources& sources = options.sources;
  if (options.map && (!options.against || isMapFile(*options.against)) &&
      (options.givenSettings.has(kBevMethodParameter) || options.givenSettings.has(kDepthsParameter) ||
       !(sources.features + sources.backbone + sources.weights).empty() || sources.size ||
       sources.colourAlone))
    return {"A finished map does not use a method, depths or features."};
  std::vector<std::string> unused = options.givenSettings.unusedBy(options.settings);
  if (!sources.weights.empty() && method != BevMethod::LiftSum) unused.emplace_back("--weights");
  if (!sources.depthOutput.empty() && method != BevMethod::LiftSum) unused.emplace_back("--backbone-weights");
  if (method == BevMethod::Lidar &&
      (sources.size || sources.colourAlone || !(sources.features + sources.backbone).empty()))
    unused.emplace_back("features");
  std::vector<std::string> warnings;
  warnings.reserve(unused.size());
  for (const std::string& flag : unused)
    warnings.push_back(std::string(keyOf(method)) + " does not use " + flag + ".");
  return warnings;
}

void save(const Options& options, const BevReport& report) {
  if (options.save) saveMap(report, *options.save);
  if (options.saveCounts) saveCounts(report, *options.saveCounts);
  if (options.saveRig) saveRig(*report.nudged(), *options.saveRig);
  if (options.saveHead && report.head) saveHeadOutputs(report, *options.saveHead);
  if (options.output.any())
    options.output.save([&](const std::string& path) { saveBevStudy({report}, path); }, pageOf(report),
                        [&] { return stillsOf(report); }, report.gateFailures);
}

BevRequest requestOf(const Options& options, const Rig& rig) {
  BevRequest request{
      options.settings,
      options.sources,
      std::vector<Nudge>(rig.cameras.size()),
      {options.map.value_or(bevBackends().choose(options.backend).name), options.against.value_or("")},
      options.bUnnudged,
      options.fuseWith.value_or(""),
      options.boxes};
  for (const std::string& nudge : options.nudges) parseNudge(nudge, rig, request.nudges);
  return request;
}

void chooseMethod(Options& options, const Rig& rig) {
  if (!options.givenSettings.has(kBevMethodParameter) && rig.cameras.empty())
    options.settings.method = BevMethod::Lidar;
}

ExitCode runSequence(Options& options, bool json) {
  DrivePtr drive = options.inputs.empty()
                       ? driveOfRig(options.rig, options.overrides)
                       : std::make_shared<const Drive>(options.inputs, options.overrides.import);
  if (!drive)
    throw UsageError(options.rig + ": it has one frame; name a folder of sweeps or a recording with --input");
  options.output.checkSequence(*drive);
  const Machine machine = options.output.machine();
  const auto load = [&](std::size_t frame, const BevReport* last) {
    const BevInput input = openBevFrame(*drive, frame, options.rig, options.overrides);
    if (last == nullptr) chooseMethod(options, *input.rig);
    return BevReport::blank(machine, input, requestOf(options, *input.rig));
  };
  std::vector<Alignment> alignments;
  const auto describe = [&](const BevReport& last) {
    if (options.checksCalibration)
      alignments = checkAlignment(last.input, last.request.nudges, drive.get(), {});
    std::vector<std::string> notes = alignmentSentences(alignments);
    if (!last.frame.backboneRunner.empty())
      notes.push_back("The backbone ran on " + last.frame.backboneRunner + ".");
    if (last.head) notes.push_back("The head ran on " + last.head->runner + ".");
    return FrameWorker::Facts{
        {}, 0, settingsText(options.settings), bevParametersJson(options.settings), notes};
  };
  // The first frame that fails is diagnosed, which takes too long for all.
  const auto judge = [&gate = options.gate, diagnosed = false](BevReport& report) mutable {
    if (!gate.failures(report).empty() && !std::exchange(diagnosed, true)) report.diagnose({});
    return gate.failures(report);
  };
  EvaluatingWorker<BevTraits> worker(
      bevBackends(), options.timing.threads, load, describe,
      options.gate.isSet() ? EvaluatingWorker<BevTraits>::Judge(judge) : nullptr);
  SequenceReport report = runFrames(machine, *drive, bevBackends().choose(options.backend).name, worker,
                                    options.timing.repetition);
  if (!alignments.empty()) report.more["calibration"] = alignmentsJson(alignments);
  std::ranges::copy(unusedOptions(options), std::back_inserter(report.warnings));
  return options.output.conclude(report, json);
}

/// Runs, judges and saves.
BevReport answer(Options& options, const Given& given = {}) {
  if (!given.clouds.empty()) {
    options.overrides.cloud = given.clouds[0];
    options.overrides.sweep = options.inputs.at(0);
  }
  const BevInput input = options.rig.empty() ? inputForMapAlone(options.map.value_or(""))
                                             : openBevInput(options.rig, options.overrides, given.task);
  protect(options, {input.rig->sweepPath});
  chooseMethod(options, *input.rig);
  BevReport report =
      BevReport::blank(options.output.machine(), input, requestOf(options, *input.rig), given.tensors);
  report.soakFrames = options.soakFrames;
  if (options.checksCalibration) report.checksAlignment = BevReport::Check::ThisFrame;
  BevEvaluator(bevBackends(), options.timing.threads).answer(report, options.timing.repetition, given.task);
  if (!report.diagnosis) report.diagnose(given.task);
  std::ranges::copy(unusedOptions(options), std::back_inserter(report.frame.warnings));
  if (options.gate.isSet() && report.refusals().empty()) report.gateFailures = options.gate.failures(report);
  // A's map is worth having whatever became of B.
  if (report.run(0) != nullptr && report.fusionRefusal.empty()) save(options, report);
  requireAnswer(report);
  if (!report.fusionRefusal.empty()) throw Error(report.fusionRefusal);
  if (!report.comparisonRefusal.empty() && report.sides[1].side.isFile())
    throw Error(report.comparisonRefusal);
  if (!report.otherRefusals.empty()) throw Error(report.otherRefusals[0]);
  return report;
}

void addRigAndFeatures(CLI::App& command, Options* options) {
  const auto add = adderTo(command);
  add("Input", "--rig", options->rig, "FILE",
      "A rig (.json), a KITTI calibration (.txt) or drive, a recording, sample:street, or a point cloud");
  add("Input", "-i,--input", options->inputs, "FILE",
      "The LiDAR sweep, or a folder or recording of them, in place of the rig's or with no rig");
  add("Input", "--images", options->overrides.images, "FILE",
      "The cameras' images, or a folder for each, in place of the rig's");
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
  options->givenSources.addTo(command, kSourceParameters, "Features and networks");
  command.get_option("--features")->excludes("--backbone", "--colour", "--size");
  command.get_option("--backbone")->excludes("--colour");
  for (const char* flag : {"--backbone-input", "--backbone-output", "--backbone-weights"})
    command.get_option(flag)->needs("--backbone");
  command.get_option("--backbone-weights")->excludes("--weights");
  for (const char* flag : {"--head-input", "--head-output"}) command.get_option(flag)->needs("--head");
  add("Input", "--boxes", options->boxes, "FILE",
      "3D boxes as KITTI's labels or JSON; a second file is shown beside the first");
  command
      .add_flag("--check-calibration", options->checksCalibration,
                "Score each camera against the LiDAR, and suggest a nudge; with --sequence, over many frames")
      ->group("Input");
}

void addOptions(CLI::App& command, Options* options) {
  const auto add = adderTo(command);
  addRigAndFeatures(command, options);

  options->givenSettings.addTo(command, kBevParameters, "Settings");
  CLI::Option* backend = addBackendOption(command, options->backend, bevBackends().names());
  CLI::Option* map =
      add("Options", "--map", options->map, "IN.npy", "A finished map as side A, in place of a backend")
          ->excludes(backend);
  add("Options", "--against", options->against, "SIDE",
      "Side B: a backend, a finished map as .npy or .npz, or a folder with one for each frame");
  command.add_flag("--b-unnudged", options->bUnnudged, "Side B uses the rig without the nudges");
  add("Options", "--fuse", options->fuseWith, "MAP",
      "Stack another map on A's before saving: lidar, or a .npy");
  addLimit(command, "--max-abs", options->gate.largest, "Limit of the difference in any value", "E");
  addLimit(command, "--max-relative", options->gate.relative, "Limit of the length of A - B over that of A",
           "E");
  addLimit(command, "--max-off", options->gate.offPercent,
           "Limit of the cells that differ by more than rounding; with 0 the maps must agree", "PERCENT");
  addImportOptions(command, options->overrides.import);
  options->timing.addTo(command);
  add("Timing", "--soak", options->soakFrames, "FRAMES",
      "Also run side A for so many frames in a row, for latency and memory")
      ->check(CLI::Range(1, 1'000'000))
      ->excludes(map);
  add("Output", "--save", options->save, "OUT.npy", "Save A's map as float32, in the order of --axes");
  add("Output", "--save-head", options->saveHead, "OUT.npz", "Save the head's outputs")->needs("--head");
  add("Output", "--save-counts", options->saveCounts, "OUT.npy",
      "Save the samples in each of A's cells as float32")
      ->excludes(map);
  add("Output", "--save-rig", options->saveRig, "OUT.json", "Save the rig, with any nudges");
  options->output.addTo(command, false);
}

}  // namespace

Action defineBev(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  addOptions(command, options.get());
  addSequenceFlag(command, options->sequence)
      ->excludes("--map", "--soak", "--save", "--save-head", "--save-counts", "--save-rig");
  return [options](bool json) {
    check(*options);
    if (options->sequence) return runSequence(*options, json);
    const BevReport report = answer(*options);
    return conclude(report, json ? bevJson(report) : bevText(report), json);
  };
}

Reply callBev(const Words& words, const Given& given) {
  Options options;
  parseWords(words, [&](CLI::App& command) { addOptions(command, &options); });
  options.timing.timeOnlyIfNeeded(Side::named(options.against.value_or("")));
  check(options);
  const BevReport report = answer(options, given);
  requireAllAnswers(report);
  Reply reply{bevJson(report),
              bevText(report),
              {{"map", ReplyArray::of(std::make_shared<const Tensor>(
                           inAxes(report.map(0)->features, options.settings.axes)))}}};
  if (report.head) {
    for (const auto& [name, tensor] : report.head->outputs)
      reply.arrays["head " + printable(name)] = ReplyArray::of(tensor);
  }
  return reply;
}

}  // namespace voxelscope::cli
