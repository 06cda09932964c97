#include "app/cli/sides.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/sides/evaluator.hpp"
#include "kernels/gpu.hpp"

#include <iostream>

namespace voxelscope::cli {
namespace {

bool isFile(const Side& side) {
  return side.kind == Side::Kind::File;
}

/// Everything that can be refused before any work is done.
void check(const SidesCommand& command, const std::vector<Side>& sides) {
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
      std::ranges::count(sides, Side::Kind::Backend, &Side::kind) == 0)
    throw UsageError("--method and --orient need a side that is a backend");
  if (command.inputs.empty() && command.import != ImportChoices())
    throw UsageError("--columns and the like are for --input, and not for result files");
  if (command.inputs.empty() && !std::ranges::all_of(sides, isFile))
    throw UsageError("a side that is not a file needs --input");
  for (const auto& limit : {command.gate.meanDegrees, command.gate.p95Degrees, command.gate.maxDegrees,
                            command.gate.missingPercent, command.gate.flipsPercent}) {
    if (limit && !(*limit >= 0)) throw UsageError("a limit of the gate must be zero or more");
  }
  if (command.gate.stableOnly && !command.gate.isSet())
    throw UsageError("--stable-only needs a limit, such as --max-mean-deg");

  if (command.gate.ignoresSigns && command.gate.flipsPercent)
    throw UsageError("choose one of --ignore-signs and --max-flips");
  std::vector<std::string> read = command.inputs;
  for (const Side& side : sides) {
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
  constexpr const char* kGate = "Accuracy gate, which exits with 3 if a limit is broken";
  command.add_option("--max-mean-deg", gate.meanDegrees, "Limit of the mean angle")
      ->type_name("DEG")
      ->group(kGate);
  command.add_option("--max-p95-deg", gate.p95Degrees, "Limit of the 95th percentile")
      ->type_name("DEG")
      ->group(kGate);
  command.add_option("--max-deg", gate.maxDegrees, "Limit of the largest angle")
      ->type_name("DEG")
      ->group(kGate);
  command
      .add_option("--max-missing", gate.missingPercent,
                  "Limit of the voxels that are unmatched or have a normal on one side only; 1 if any other "
                  "limit is set")
      ->type_name("PERCENT")
      ->group(kGate);
  command
      .add_option("--max-flips", gate.flipsPercent,
                  "Limit of the normals that face the other way; if any other limit is set, 1 of those that "
                  "clearly do")
      ->type_name("PERCENT")
      ->group(kGate);
  command.add_flag("--ignore-signs", gate.ignoresSigns, "Pass flipped normals")->group(kGate);
  command.add_flag("--stable-only", gate.stableOnly, "Judge the angles of stable voxels alone")->group(kGate);
  addImportOptions(command, import);
  timing.addTo(command);
  output.addTo(command, true);
}

Side SidesCommand::backendSide() const {
  return {Side::Kind::Backend,
          (backend ? normalsBackends().require(*backend) : normalsBackends().fastest()).name};
}

ExitCode SidesCommand::run(std::vector<Side> sides, bool json) const {
  check(*this, sides);
  bool onGpu = false;
  for (const Side& side : sides) {
    if (side.kind == Side::Kind::Backend &&
        normalsBackends().require(side.name).processor == NormalsBackend::Processor::Gpu)
      onGpu = true;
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
      std::make_shared<NormalsReport>(NormalsReport{output.machine(), input, {}, sameCentroids});
  for (const Side& side : sides) report->sides.push_back({side});
  Evaluator(normalsBackends(), timing.threads).answer(*report, timing.repetition, {}, [&] {
    // Without side A, or with a bad file, there is nothing to report. If B declines, A is still worth having.
    for (const Outcome& outcome : report->sides) {
      if (!outcome.refusal.empty() && isFile(outcome.side)) throw Error(outcome.refusal);
    }
    if (!report->sides[0].refusal.empty())
      throw Error(input.cloud->name() + ": " + report->sides[0].refusalSentence());
  });
  output.save({report});

  const auto failures =
      gate.isSet() && report->comparison ? std::optional(gate.failures(*report->comparison)) : std::nullopt;
  print(json ? normalsJson(*report, failures, caveat)
             : normalsText(*report) + (failures && failures->empty() ? "The gate passed.\n" : ""));
  printWarnings(report->warnings());
  if (sides.size() > 1 && (!report->comparison || !report->sides[1].refusal.empty())) return kFailure;
  if (!failures || failures->empty()) return kSuccess;
  std::cerr << "voxelscope-cli: the gate failed. " << joined(*failures, " ") << '\n';
  return kGateFailed;
}

}  // namespace voxelscope::cli
