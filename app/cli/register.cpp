#include "app/cli/options.hpp"
#include "core/io/drive/trajectory.hpp"
#include "core/normals/motion/registration.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {
namespace {

struct Options {
  std::vector<std::string> inputs;
  ImportChoices import;
  PointFilter filter;
  std::optional<std::string> backend;
  std::optional<std::string> against;
  std::optional<std::string> start;
  double reach = 0;
  SettingsOptions settings;
  TimingOptions timing{{.warmup = 0, .budgetMs = 300, .fewest = 1}};
  std::optional<std::string> saveTransform;
};

Pose openStart(const std::string& path) {
  const std::vector<Pose> poses = openTrajectory(path).poses;
  if (poses.size() != 1)
    throw Error(path + ": it has " + formatCount(poses.size(), "pose") + ", and --start takes one");
  return poses[0];
}

void check(const Options& options) {
  options.settings.check();
  options.settings.requireUsedBy({options.settings.methodOr(Method::Radius)});
  if (options.against.value_or("pcl") != "pcl") throw UsageError("--against takes pcl");
  if (!(options.reach >= 0 && std::isfinite(options.reach))) throw UsageError("--reach must be a length");
  if (options.inputs.size() == 1 && !hasFrames(options.inputs[0]))
    throw UsageError("name a source and a target, or one folder or recording");
  if (options.inputs.size() == 2 && !options.import.poses.empty())
    throw UsageError("--poses is for the frames of one folder or recording");
  std::vector<std::string> read = filesBehind(options.inputs, options.import);
  read.push_back(options.start.value_or(""));
  checkOutputs({options.saveTransform}, read);
  if (options.saveTransform) const AtomicFile trial(*options.saveTransform);
}

RegistrationReport openPair(const Options& options, bool onGpu) {
  const Machine machine = describeMachine(gpuInfo());
  const auto importOf = [&](const std::string& input) {
    ImportChoices import = options.import;
    if (options.inputs.size() == 1) import.frame = import.frame.value_or(1);
    // A frame may be registered to a map, which has none.
    if (!hasFrames(input) && std::ranges::any_of(options.inputs, hasFrames)) import.frame.reset();
    return import;
  };
  const Input source = openFor({options.inputs[0]}, onGpu, importOf(options.inputs[0]), options.filter);
  if (options.inputs.size() == 2)
    return RegistrationReport::against(options.inputs[1], importOf(options.inputs[1]), machine, source);
  NeighbourFrame neighbour;
  return RegistrationReport::againstNeighbour(neighbour, machine, source);
}

ExitCode runRegister(const Options& options, bool json) {
  check(options);
  const NormalsBackend& backend = normalsBackends().choose(options.backend);
  const Pose start = options.start ? openStart(*options.start) : Pose();
  RegistrationReport report = openPair(options, backend.onGpu());
  report.settings = options.settings.overSuggested(report.source);
  report.options = {start, options.reach};
  report.answer(backend, options.timing.threads, options.timing.repetition);
  if (options.against) report.askPcl(options.timing.repetition);
  if (options.saveTransform && report.found.converged)
    saveText(*options.saveTransform, matrixText(report.found.transform));
  return conclude(json ? registrationJson(report) : registrationText(report), json, report.warnings(),
                  report.found.converged, std::nullopt);
}

}  // namespace

Action defineRegister(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command
      .add_option("clouds", options->inputs,
                  "The source, which is moved, and the target. Or one folder or recording, whose --frame (by "
                  "default 1) is moved onto the frame before")
      ->type_name("SOURCE TARGET")
      ->expected(1, 2)
      ->required();
  addBackendOption(command, options->backend, normalsBackends().names());
  command.add_option("--start", options->start, "A first guess, as a 4 x 4 matrix; by default the identity")
      ->type_name("FILE");
  command
      .add_option("--reach", options->reach,
                  "How far apart pairs may be at first; by default a tenth of the target's size")
      ->type_name("LENGTH");
  command
      .add_option("--against", options->against,
                  "Also run and time PCL's ICP, on the same voxels and normals")
      ->type_name("pcl");
  options->settings.addTo(command, SettingsOptions::Role::SideA);
  addFilterOptions(command, options->filter);
  addImportOptions(command, options->import);
  for (const char* flag : {"--accumulate", "--frames"}) command.remove_option(command.get_option(flag));
  command.get_option("--poses")->description(
      "A pose for each frame, as KITTI's or TUM's, to hold the result against");
  options->timing.addTo(command);
  command
      .add_option("--save-transform", options->saveTransform,
                  "Save the 4 x 4 matrix as text, if the ICP converged")
      ->type_name("FILE")
      ->group("Output");
  command.footer("It exits with 1 if the ICP did not converge.");
  return [options](bool json) { return runRegister(*options, json); };
}

}  // namespace voxelscope::cli
