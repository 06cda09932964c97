#include "app/cli/sides.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/sequence.hpp"
#include "core/normals/traits.hpp"
#include "kernels/gpu.hpp"

#include <iostream>

namespace voxelscope::cli {
namespace {

bool isFile(const NormalsSide& side) {
  return side.kind == Side::Kind::File;
}

/// Everything that can be refused before any work is done.
void check(const SidesCommand& command, const std::vector<NormalsSide>& sides) {
  command.settings.check();
  command.settingsOfB.check();
  const Method ofA = command.settings.methodOr(Method::Radius);
  const Method ofB = command.settingsOfB.methodOr(ofA);
  command.settings.requireUsedBy({ofA, ofB});
  command.settingsOfB.requireUsedBy({ofB});
  if (sides.size() < 2 && (command.settingsOfB.any() || command.sameCentroids || command.gate.isSet()))
    throw UsageError("side B's settings, --same-centroids and the gate need a side B: add --against");
  if (command.sameCentroids && std::ranges::all_of(sides, isFile))
    throw UsageError("--same-centroids cannot move the centroids of a file");
  if (command.sameCentroids && !command.settingsOfB.values(kVoxelParameter).empty())
    throw UsageError("--b-voxel has no meaning with --same-centroids");
  if ((command.settings.choosesFit() || command.settingsOfB.choosesFit()) &&
      std::ranges::count(sides, Side::Kind::Backend, &NormalsSide::kind) == 0)
    throw UsageError("--method and --orient need a side that is a backend");
  if (command.inputs.empty() && command.import != ImportChoices())
    throw UsageError("--columns and the like are for --input, and not for result files");
  if (command.inputs.empty() && !std::ranges::all_of(sides, isFile))
    throw UsageError("a side that is not a file needs --input");

  if (command.gate.stableOnly && !command.gate.isSet())
    throw UsageError("--stable-only needs a limit, such as --max-mean-deg");

  if (command.gate.ignoresSigns && command.gate.flipsPercent)
    throw UsageError("choose one of --ignore-signs and --max-flips");
  std::vector<std::string> read = command.inputs;
  for (const NormalsSide& side : sides) {
    if (isFile(side)) read.push_back(side.name);
  }
  command.output.check(read);
}

}  // namespace

void SidesCommand::addTo(CLI::App& command) {
  settings.addTo(command, SettingsOptions::Role::SideA);
  command.add_flag("--same-centroids", sameCentroids,
                   "Give side B the centroids of side A, or A those of B if B is a file");
  settingsOfB.addTo(command, SettingsOptions::Role::SideB);
  addLimit(command, "--max-mean-deg", gate.meanDegrees, "Limit of the mean angle", "DEG");
  addLimit(command, "--max-p95-deg", gate.p95Degrees, "Limit of the 95th percentile", "DEG");
  addLimit(command, "--max-deg", gate.maxDegrees, "Limit of the largest angle", "DEG");
  addLimit(
      command, "--max-missing", gate.missingPercent,
      "Limit of the voxels that are unmatched or have a normal on one side only; 1 if any other limit is set",
      "PERCENT");
  addLimit(
      command, "--max-flips", gate.flipsPercent,
      "Limit of the normals that face the other way; if any other limit is set, 1 of those that clearly do",
      "PERCENT");
  command.add_flag("--ignore-signs", gate.ignoresSigns, "Pass flipped normals")->group(kGateGroup);
  command.add_flag("--stable-only", gate.stableOnly, "Judge the angles of stable voxels alone")
      ->group(kGateGroup);
  addImportOptions(command, import);
  timing.addTo(command);
  output.addTo(command, true);
}

NormalsSide SidesCommand::backendSide() const {
  return {Side::Kind::Backend, normalsBackends().choose(backend).name};
}

ExitCode SidesCommand::run(std::vector<NormalsSide> sides, bool json) const {
  check(*this, sides);
  bool onGpu = false;
  for (const NormalsSide& side : sides) {
    if (side.kind == Side::Kind::Backend && normalsBackends().require(side.name).onGpu()) onGpu = true;
  }
  // Two files need no input, and the first stands in for one.
  const Input input = openFor(inputs.empty() ? std::vector{sides[0].name} : inputs, onGpu, import);
  sides[0].settings = settings.overSuggested(input);
  if (std::ranges::all_of(sides, isFile) && settings.values(kVoxelParameter).empty())
    sides[0].settings.voxel = 0;
  if (sides.size() > 1) sides[1].settings = settingsOfB.over(sides[0].settings);
  const std::string caveat =
      sides[0].settings.voxel > 0 ? output.checkFormat(*input.cloud, sides[0].settings.voxel) : "";
  if (!caveat.empty()) printWarnings({caveat});

  const auto report =
      std::make_shared<NormalsReport>(NormalsReport::blank(output.machine(), input, sides, sameCentroids));
  NormalsEvaluator(normalsBackends(), timing.threads).answer(*report, timing.repetition, {}, [&] {
    requireAnswer(*report);
  });
  output.save({report});
  if (gate.isSet() && report->refusals().empty()) report->gateFailures = gate.failures(*report->comparison);
  return conclude(*report, json ? normalsJson(*report, caveat) : normalsText(*report), json);
}

ExitCode SidesCommand::runSequence(bool json) const {
  check(*this, {backendSide()});
  if (output.any()) throw UsageError("--sequence saves no files; --json has its figures");
  const NormalsBackend& chosen = normalsBackends().choose(backend);
  const std::vector<std::string> frames = framesOf(inputs);
  // The first frame that can be read suggests the settings for all.
  Input first;
  std::string failure;
  for (std::size_t i = 0; i < frames.size() && !first.cloud; ++i) {
    const std::string refusal = refusalOf([&] { first = openFor({frames[i]}, false, import); });
    if (failure.empty()) failure = refusal;
  }
  if (!first.cloud) throw Error(failure);
  SequenceReport report{output.machine(), settings.overSuggested(first), std::string(first.unit())};
  first = {};
  voxelscope::runSequence(
      report, frames, {chosen.onGpu() ? fastestHostMemory() : std::pmr::new_delete_resource(), {}, import},
      chosen, timing.threads, timing.repetition);
  return conclude(json ? sequenceJson(report) : sequenceText(report), json, report.warnings,
                  report.complete(), std::nullopt);
}

}  // namespace voxelscope::cli
