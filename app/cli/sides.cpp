#include "app/cli/sides.hpp"

#include "core/base/text.hpp"
#include "core/io/point_table.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/save/save_points.hpp"
#include "core/normals/sequence.hpp"
#include "core/normals/traits.hpp"
#include "kernels/gpu.hpp"

#include <iostream>

namespace voxelscope::cli {
namespace {

bool isFile(const NormalsSide& side) {
  return side.kind == Side::Kind::File && !side.isProgram();
}

}  // namespace

void SidesCommand::check(const std::vector<NormalsSide>& sides) const {
  settings.check();
  settingsOfB.check();
  const Method ofA = settings.methodOr(Method::Radius);
  const Method ofB = settingsOfB.methodOr(ofA);
  settings.requireUsedBy({ofA, ofB});
  settingsOfB.requireUsedBy({ofB});
  if (sides.size() < 2 && (settingsOfB.any() || sameCentroids || gate.isSet()))
    throw UsageError("side B's settings, --same-centroids and the gate need a side B: add --against");
  if (sameCentroids && std::ranges::count(sides, Side::Kind::File, &NormalsSide::kind) == 2)
    throw UsageError("--same-centroids cannot move the centroids of a file");
  if (sameCentroids && !settingsOfB.values(kVoxelParameter).empty())
    throw UsageError("--b-voxel has no meaning with --same-centroids");
  if ((settings.choosesFit() || settingsOfB.choosesFit()) &&
      std::ranges::count(sides, Side::Kind::Backend, &NormalsSide::kind) == 0)
    throw UsageError("--method and --orient need a side that is a backend");
  if (inputs.empty() && import != ImportChoices())
    throw UsageError("--columns and the like are for --input, and not for result files");
  if (inputs.empty() && !std::ranges::all_of(sides, isFile))
    throw UsageError("a side that is not a file needs --input");

  if (inputs.empty() && (pointsPath || !filter.empty()))
    throw UsageError("--save-points and the filters need --input");
  if (!flips.empty() && !sides[0].isBackend()) throw UsageError("--flip needs a backend as side A");
  if (gate.stableOnly && !gate.isSet())
    throw UsageError("--stable-only needs a limit, such as --max-mean-deg");

  if (gate.ignoresSigns && gate.flipsPercent)
    throw UsageError("choose one of --ignore-signs and --max-flips");
  std::vector<std::string> read = filesBehind(inputs, import);
  for (const NormalsSide& side : sides) {
    if (side.isFile()) read.push_back(side.name);
  }
  output.check(read);
  std::vector<std::optional<std::string>> written = output.paths();
  written.push_back(pointsPath);
  checkOutputs(written, read);
}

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
  const auto addFlip = [this](const std::string& text) {
    const Orientation place = parseOrientation(text);
    if (place.kind != Orientation::Kind::Point) throw UsageError("--flip takes a place, as X,Y,Z");
    flips.push_back(place.vector);
  };
  command
      .add_option("--flip", CLI::callback_t(),
                  "Turn over the patch of side A's normals at this place; it may be repeated")
      ->each(addFlip)
      ->take_all()
      ->type_name("X,Y,Z")
      ->group("Output");
  addTimeLimit(command, programSeconds);
  addFilterOptions(command, filter);
  addImportOptions(command, import);
  timing.addTo(command);
  output.addTo(command, true);
  command
      .add_option(
          "--save-points", pointsPath,
          "Save every input point, with all of its fields and side A's normal, as " + pointExtensionsText())
      ->type_name("FILE")
      ->group("Output");
}

NormalsSide SidesCommand::backendSide() const {
  if (backend && backend->starts_with(Side::kProgramMark)) return parseSide(*backend, normalsBackends());
  return {Side::Kind::Backend, normalsBackends().choose(backend).name};
}

ReportPtr SidesCommand::answer(std::vector<NormalsSide> sides, std::vector<std::string>& caveats,
                               const Given& given) {
  const bool previous = std::ranges::count(sides, Side::Kind::Previous, &NormalsSide::kind) > 0;
  if (previous && !import.frame && !import.accumulate && !inputs.empty() &&
      (inputs.size() > 1 || hasFrames(inputs[0])))
    import.frame = 1;
  settleFrames(import, false);
  check(sides);
  if (pointsPath) checkPointsPath(*pointsPath);
  bool onGpu = false;
  for (const NormalsSide& side : sides) {
    if (side.kind == Side::Kind::Backend && normalsBackends().require(side.name).onGpu()) onGpu = true;
  }
  // Two files need no input, and the first stands in for one.
  PointTable table;
  const Input input = openFor(inputs.empty() ? std::vector{sides[0].name} : inputs, onGpu, import, filter,
                              pointsPath ? &table : nullptr, given);
  for (NormalsSide& side : sides) side.allowedSeconds = programSeconds;
  sides[0].flips = flips;
  sides[0].settings = settings.overSuggested(input);
  if (std::ranges::all_of(sides, isFile) && settings.values(kVoxelParameter).empty())
    sides[0].settings.voxel = 0;
  if (sides.size() > 1) sides[1].settings = settingsOfB.over(sides[0].settings);

  if (sides[0].settings.voxel > 0 || !isFile(sides[0]))
    caveats.push_back(
        output.checkFormat(*input.cloud, settingsToRun(sides[0].settings, input.survey.spacing).voxel));
  std::erase(caveats, "");
  const auto report =
      std::make_shared<NormalsReport>(NormalsReport::blank(output.machine(), input, sides, sameCentroids));
  NormalsEvaluator(normalsBackends(), timing.threads).answer(*report, timing.repetition, given.task, [&] {
    requireAnswer(*report);
  });
  if (!report->diagnosis) report->diagnose(given.task);
  if (gate.isSet() && report->refusals().empty()) {
    const double uncovered = std::max(report->run(0)->uncoveredShare, report->run(1)->uncoveredShare);
    std::vector<std::string>& failures =
        report->gateFailures.emplace(gate.failures(*report->comparison, uncovered));
    const std::vector<std::string> causes = report->diagnosisSentences();
    if (!failures.empty()) failures.insert(failures.begin(), causes.begin(), causes.end());
  }
  output.save({report});
  if (pointsPath)
    std::ranges::copy(savePoints(input, std::move(table), *report->run(0)->result, *pointsPath),
                      std::back_inserter(caveats));
  return report;
}

ExitCode SidesCommand::run(std::vector<NormalsSide> sides, bool json) {
  std::vector<std::string> caveats;
  const ReportPtr report = answer(std::move(sides), caveats);
  printWarnings(caveats);
  return conclude(*report, json ? normalsJson(*report, caveats) : normalsText(*report), json);
}

ExitCode SidesCommand::runSequence(bool json) const {
  if (gate.isSet())
    throw UsageError(
        "--sequence has no side B and no gate; with poses, its JSON has each frame's stability_deg");
  check({backendSide()});
  if (!flips.empty()) throw UsageError("--flip is for one frame, and not for --sequence");
  const NormalsBackend& chosen = normalsBackends().choose(backend);
  const Drive drive(inputs, import);
  output.checkSequence(drive);
  const NormalsSequenceRequest request{[this](const Input& first) { return settings.overSuggested(first); },
                                       filter,
                                       chosen.onGpu() ? fastestHostMemory() : std::pmr::new_delete_resource(),
                                       timing.threads, timing.repetition};
  return output.conclude(runNormalsSequence(output.machine(), drive, chosen, request), json);
}

}  // namespace voxelscope::cli
