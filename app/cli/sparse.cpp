#include "app/cli/options.hpp"
#include "core/io/folder.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/report/evaluating_worker.hpp"
#include "core/sparse/collapse.hpp"
#include "core/sparse/display/stills.hpp"
#include "core/sparse/explain/explain.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/frame_values.hpp"
#include "core/sparse/report/json.hpp"
#include "core/sparse/report/page.hpp"
#include "core/sparse/report/text.hpp"
#include "core/sparse/saved_layers.hpp"
#include "core/sparse/study/study.hpp"
#include "core/sparse/traits.hpp"
#include "kernels/sparse_backends.hpp"

#include <iostream>

namespace voxelscope::cli {
namespace {

struct Options {
  std::vector<std::string> inputs;
  ImportChoices import;
  bool sequence = false;
  std::string indices;
  std::string features;
  std::optional<std::string> shape;
  std::optional<std::string> voxel;
  std::optional<std::string> range;
  std::optional<std::string> net;
  std::optional<std::uint32_t> seed;
  std::optional<std::string> checkpoint;
  std::optional<std::string> prefix;
  std::optional<std::string> layout;
  ParameterOptions<SparseRequest> given;
  std::optional<std::string> backend;
  std::string against;
  std::string againstIndices;
  std::optional<std::size_t> againstLayer;
  std::optional<double> mostRelative;
  std::size_t crossoverChannels = 0;
  std::optional<std::string> saveIndices;
  std::optional<std::string> saveFeatures;
  std::optional<std::string> saveBev;
  std::optional<std::string> saveNet;
  std::optional<std::string> saveLayers;
  std::optional<std::string> saveGradients;
  TimingOptions timing;
  OutputOptions output;
};

void checkPaths(const Options& options, const SparseRequest& request) {
  std::vector<std::string> read = filesBehind(options.inputs, options.import);
  read.insert(read.end(), {options.indices, options.features, options.against, options.againstIndices,
                           options.net.value_or("")});
  std::vector<std::string> used = read;
  used.insert(used.end(), {options.saveIndices.value_or(""), options.saveFeatures.value_or(""),
                           options.saveBev.value_or("")});
  if (options.saveNet) checkNetPath(request.net, *options.saveNet, used);
  for (const std::string& name : request.files()) read.push_back(splitArrayName(name).first);
  for (const auto& output : {options.saveLayers, options.saveGradients}) {
    if (output) checkNpzPath(*output);
  }
  for (const auto& output : {options.saveIndices, options.saveFeatures, options.saveBev}) {
    if (output) checkNpyPath(*output);
  }
  const std::vector outputs{options.saveIndices, options.saveFeatures, options.saveBev,
                            options.saveNet,     options.saveLayers,   options.saveGradients};
  checkOutputs(outputs, read);
  protectFolders(outputs, request.files());
  options.output.check(read);
}

void chooseSides(const Options& options, SparseRequest& request) {
  const SparseBackend& a = sparseBackends().choose(options.backend);
  request.sides = {a.name, options.against};
  // A lower precision is never shown without its error.
  if (options.against.empty() && request.planted != PlantedMistake::None) request.sides[1] = a.name;
  if (a.rounds() && options.against.empty() && !options.sequence) request.sides[1] = "cuda";
  if (Side::named(options.against).isFile() ||
      (sparseBackends().find(options.against) == nullptr && isFolder(options.against))) {
    request.sides[1] = kFileSide;
    request.saved = {options.against, options.againstIndices};
    if (options.againstLayer) request.saved.layer = *options.againstLayer - 1;
    if (request.saved.hasManyLayers() && (options.againstLayer || !options.againstIndices.empty()))
      throw UsageError(
          "--against-indices and --against-layer are for one layer's file. Give one array of an archive as "
          "FILE.npz:NAME");
    if (request.planted != PlantedMistake::None) throw UsageError("--plant needs a backend for --against");
    return;
  }
  if (!options.against.empty()) sparseBackends().choose(options.against);
  if (!options.againstIndices.empty() || options.againstLayer)
    throw UsageError("--against-indices and --against-layer need a .npy file for --against");
  if (options.mostRelative && request.sides[1].empty()) throw UsageError("--max-relative needs --against");
}

/// What is wrong whatever the data is refused before any is read.
SparseRequest checkedRequest(const Options& options, std::vector<std::string>& warnings) {
  if (options.inputs.empty() && options.indices.empty())
    throw UsageError("name point clouds with --input, or a tensor with --indices, --features and --shape");
  SparseRequest request = options.given.over({});
  if (options.voxel) request.grid.voxel = parseVoxel(*options.voxel);
  if (options.range) request.grid.range = parseRange(*options.range);
  if (options.shape) request.shape = parseShape(*options.shape);
  chooseSides(options, request);
  if (options.net) request.net = openNet(*options.net, warnings);
  if (options.seed) request.net.seed = *options.seed;
  if (options.checkpoint) request.net.checkpoint = *options.checkpoint;
  if (options.prefix) request.net.prefix = options.prefix;
  if (options.layout) request.net.layout = parseLayout(*options.layout);
  if (options.mostRelative && !options.given.has(kToleranceParameter))
    request.tolerance = *options.mostRelative;
  validateRanges(kSparseParameters, request);
  checkPaths(options, request);
  return request;
}

/// The grid is suggested, but for what was given.
SparseReport blankReport(const Options& options, const Machine& machine, const SparseInputPtr& input,
                         SparseRequest request, bool keepsVoxel) {
  const VoxelGrid given = std::exchange(request.grid, {});
  request.grid = suggestRequest(*input, keepsVoxel ? std::optional(given.voxel) : std::nullopt).grid;
  if (options.range) request.grid.range = given.range;
  if (!input->given()) request.grid.shape();
  return SparseReport::blank(machine, input, request);
}

void save(const Options& options, const SparseReport& report) {
  const SparseTensor& last = *report.tensorAfter(report.layers());
  if (options.saveIndices) saveIndices(last, *options.saveIndices);
  if (options.saveFeatures) saveNpy(*last.features, *options.saveFeatures);
  if (options.saveBev) saveNpy(heightMaximum(last), *options.saveBev);
  if (options.saveNet) saveNet(report.request.net, report.job, *options.saveNet);
  if (options.saveLayers) saveLayers(report, *options.saveLayers);
  if (options.saveGradients) saveGradients(report, *options.saveGradients);
  if (options.output.any())
    options.output.save([&](const std::string& path) { saveSparseStudy({report}, path); }, pageOf(report),
                        [&] { return stillsOf(report); }, report.gateFailures);
}

std::vector<std::string> gateFailures(const SparseReport& report, double mostRelative) {
  bool sharesSites = false;
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const SparseDifference* d = report.difference(i);
    sharesSites = sharesSites || (d != nullptr && d->matched > 0);
    if (d == nullptr || d->error() <= mostRelative) continue;
    return report.firstBadLayer() == i
               ? diagnosisSentences(report)
               : std::vector{"The sides first differ at " + report.job.nameOf(i + 1) + "."};
  }
  if (!sharesSites) return {"No layer has a site on both sides, so nothing was compared."};
  return {};
}

/// The first frame suggests the voxel for all. Each has its own range, so that none loses points to
/// another's.
ExitCode runSequence(const Options& options, bool json) {
  std::vector<std::string> warnings;
  SparseRequest request = checkedRequest(options, warnings);

  const Drive drive(options.inputs, options.import);
  options.output.checkSequence(drive);
  const Machine machine = options.output.machine();
  const auto load = [&](std::size_t frame, const SparseReport* last) {
    if (last != nullptr) request.grid.voxel = last->request.grid.voxel;
    SparseReport blank =
        blankReport(options, machine, openFrameOf(drive, frame), request, options.voxel || last != nullptr);
    if (last != nullptr) std::tie(blank.files, blank.checkpoint) = std::pair(last->files, last->checkpoint);
    return blank;
  };
  const auto describe = [&](const SparseReport& last) {
    return sequenceFacts(last, options.range.has_value());
  };
  // The first frame that fails is diagnosed, which takes too long for all.
  const auto judge = [most = options.mostRelative.value_or(0),
                      diagnosed = false](SparseReport& frame) mutable {
    if (frame.firstBadLayer() && !std::exchange(diagnosed, true)) frame.diagnosis = diagnose(frame, {});
    return gateFailures(frame, most);
  };
  using Worker = EvaluatingWorker<SparseTraits>;
  Worker worker(sparseBackends(), options.timing.threads, load, describe,
                options.mostRelative ? Worker::Judge(judge) : nullptr);
  SequenceReport report = runFrames(machine, drive, request.sides[0], worker, options.timing.repetition);
  report.warnings.insert(report.warnings.begin(), warnings.begin(), warnings.end());
  return options.output.conclude(report, json);
}

SparseInputPtr inputOf(const Options& options, const Given& given) {
  if (!given.clouds.empty()) return framesOf(given.clouds);
  return options.inputs.empty() ? openSites(options.indices, options.features, given.tensors)
                                : openFrames(options.inputs, given.task, options.import);
}

/// Runs, judges and saves.
SparseReport answer(const Options& options, const Given& given = {}) {
  std::vector<std::string> warnings;
  const SparseRequest request = checkedRequest(options, warnings);
  SparseReport report = blankReport(options, options.output.machine(), inputOf(options, given), request,
                                    options.voxel.has_value());
  report.files = given.tensors;
  report.fileWarnings = warnings;
  const Repetition& repetition = options.timing.repetition;
  const int threads = options.timing.threads;
  const auto noteLongWork = [&, said = false]() mutable {
    const double work = report.job.denseMultiplyAdds();
    if (!std::exchange(said, true) && work > 1e11 * threads && report.request.sides[1] == "cpu-dense")
      std::cerr << "note: each run of cpu-dense is " << formatLarge(work) << " multiply-adds.\n";
  };
  SparseEvaluator(sparseBackends(), threads).answer(report, repetition, given.task, noteLongWork);
  if (report.run(0) == nullptr) requireAnswer(report);
  if (report.comparedLayer() && !report.diagnosis) report.diagnosis = diagnose(report, given.task);
  if (options.mostRelative && report.refusals().empty())
    report.gateFailures = gateFailures(report, *options.mostRelative);
  if (options.crossoverChannels > 0) {
    const std::string refusal = refusalOf([&] {
      report.sweep = sweepOccupancy(sparseBackends(), report.request.sides[0], options.crossoverChannels,
                                    threads, {repetition.warmup, repetition.iterations, 100});
    });
    if (!refusal.empty()) report.fileWarnings.push_back("The crossover was not measured: " + refusal + ".");
  }
  // A's result is worth having whatever became of the rest.
  save(options, report);
  return report;
}

void addInputAndNet(CLI::App& command, Options* options) {
  const auto add = adderTo(command);
  CLI::Option* input = add("Input", "-i,--input", options->inputs, "FILE",
                           "Point clouds or samples, each a frame of the batch");
  CLI::Option* indices =
      add("Input", "--indices", options->indices, "I.npy", "int32 [N, 4] as (batch, z, y, x)")
          ->excludes(input);
  indices->needs(add("Input", "--features", options->features, "F.npy", "float32 [N, C]")->needs(indices));
  indices->needs(
      add("Input", "--shape", options->shape, "Z,Y,X", "The grid that the indices lie in")->needs(indices));
  add("Input", "--voxel", options->voxel, "X,Y,Z", "One size or three; by default from the points' spacing");
  add("Input", "--range", options->range, "X,Y,Z,X,Y,Z",
      "The lowest corner and the highest; by default around the points");

  std::vector<std::string> presets;
  for (const NetPreset& preset : netPresets()) presets.emplace_back(preset.key);
  add("Net", "--net", options->net, "NET.json",
      "A file, JSON text, or preset:NAME for " + joined(presets, ", ") + "; by default the first");
  add("Net", "--seed", options->seed, "N", "For the weights that no file gives; by default the net's, or 1")
      ->check(CLI::Range(0, 999'999'999));
  add("Net", "--checkpoint", options->checkpoint, "FILE",
      "Trained weights by the layers' names, as .safetensors, .npz or .pth");
  add("Net", "--checkpoint-prefix", options->prefix, "TEXT",
      "What its keys have before those names; by default it is found");
  add("Net", "--layout", options->layout, "NAME",
      "Of the weights: spconv2, spconv1, torch or spconv2.1; by default the net's, or from their shapes");
  options->given.addTo(command, kSparseParameters, "Settings");
  for (const char* flag : {"--gradient", "--loss-scale", "--card-memory"})
    command.get_option(flag)->needs("--backward");
}

void addOptions(CLI::App& command, Options* options) {
  const auto add = adderTo(command);
  addInputAndNet(command, options);
  addBackendOption(command, options->backend, sparseBackends().names())->group("Sides");
  add("Sides", "--against", options->against, "SIDE",
      "A backend; every layer's output as .npz or a folder; or one layer's as .npy: [N, C], or dense [B, C, "
      "z, y, x]");
  add("Sides", "--against-indices", options->againstIndices, "I.npy", "The indices of that file's rows");
  add("Sides", "--against-layer", options->againstLayer, "N",
      "The layer that the file is of, from 1; by default the last")
      ->check(CLI::Range(std::size_t{1}, kMostLayers));
  addLimit(command, "--max-relative", options->mostRelative,
           "Limit of each layer's relative error; its sites must agree too", "E");
  addImportOptions(command, options->import);
  options->timing.addTo(command);
  add("Timing", "--crossover", options->crossoverChannels, "CHANNELS",
      "Also time sparse against dense over occupancy, for a layer of so many channels")
      ->check(CLI::Range(1, 256));

  add("Output", "--save-indices", options->saveIndices, "I.npy",
      "Save the last layer's sites as int32 [N, 4]");
  add("Output", "--save-features", options->saveFeatures, "F.npy", "Save its features as float32 [N, C]");
  add("Output", "--save-bev", options->saveBev, "OUT.npy",
      "Save its maximum over height as float32 [C, y, x]");
  add("Output", "--save-net", options->saveNet, "OUT.json", "Save the net, with its weights beside it");
  add("Output", "--save-layers", options->saveLayers, "OUT.npz",
      "Save every layer's output, as --against reads it");
  add("Output", "--save-gradients", options->saveGradients, "OUT.npz",
      "Save the gradients of the input and of every weight")
      ->needs("--backward");
  options->output.addTo(command, false);
}

}  // namespace

Action defineSparse(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  addOptions(command, options.get());
  addSequenceFlag(command, options->sequence)
      ->excludes("--indices", "--against-indices", "--against-layer", "--gradient", "--save-layers",
                 "--save-gradients", "--crossover", "--save-indices", "--save-features", "--save-bev",
                 "--save-net");
  return [options](bool json) {
    settleFrames(options->import, options->sequence);
    if (options->sequence) return runSequence(*options, json);
    const SparseReport report = answer(*options);
    const bool complete = report.refusals().empty() && (options->crossoverChannels == 0 || report.sweep);
    return conclude(json ? sparseJson(report) : sparseText(report), json, report.warnings(), complete,
                    report.gateFailures);
  };
}

Reply callSparse(const Words& words, const Given& given) {
  Options options;
  parseWords(words, [&](CLI::App& command) { addOptions(command, &options); });
  options.timing.timeOnlyIfNeeded(
      Side::named(isFolder(options.against) ? options.against + "/" : options.against));
  settleFrames(options.import, false);
  const SparseReport report = answer(options, given);
  requireAllAnswers(report);
  Reply reply{sparseJson(report), sparseText(report)};
  for (std::size_t count = 0; count <= report.layers(); ++count) {
    const SparseTensor& tensor = *report.tensorAfter(count);
    reply.arrays["features " + std::to_string(count)] = ReplyArray::of(tensor.features);
    reply.arrays["indices " + std::to_string(count)] = {
        tensor.sites, tensor.sites->data(), {tensor.size(), 4}, true};
  }
  if (const BackwardRun* backward = report.backward(0)) {
    for (const auto& [name, tensor] : namedGradients(*backward, report.job, report.request.net))
      reply.arrays["gradient " + printable(name)] = ReplyArray::of(tensor);
  }
  return reply;
}

}  // namespace voxelscope::cli
