#include "core/bev/report/page.hpp"

#include "core/base/text.hpp"
#include "core/bev/report/text.hpp"
#include "core/report/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

using std::to_string;

void addInput(CommandLine& command, const BevReport& report) {
  const auto& [rig, overrides, loadMs] = report.input;
  if (report.input.empty()) return;
  command.add("--rig", rig->name);
  if (!overrides.sweep.empty()) command.add("--input", overrides.sweep);
  command.addImport(overrides.import);
  if (overrides.mend) command.add("--mend-rig");
  if (overrides.trust) command.add("--trust-rig");
  if (!overrides.images.empty()) command.add("--images");
  for (const std::string& image : overrides.images) command.addPath(image);
  for (const std::string& nudge : nudgeTexts(*rig, report.request.nudges)) command.add("--nudge", nudge);
}

void addMethod(CommandLine& command, const BevSettings& settings, const FrameSources& sources) {
  command.add("--method", std::string(keyOf(settings.method)));
  if (settings.method == BevMethod::Lidar) return;
  if (!sources.features.empty()) command.add("--features", sources.features);
  if (!sources.backbone.empty()) command.add("--backbone", sources.backbone);
  if (!sources.output.empty()) command.add("--backbone-output", sources.output);
  if (sources.colourAlone) command.add("--colour");
  if (sources.size) command.add("--size", pixelSizeText(*sources.size));
  if (settings.method == BevMethod::LiftSum && !sources.weights.empty())
    command.add("--weights", sources.weights);
  if (settings.lifts()) return command.add("--depths", depthsText(settings.depths));
  if (!settings.heights.empty()) command.add("--heights", heightsText(settings.heights));
  if (settings.alongGround) command.add("--along-ground");
  if (settings.centred) command.add("--centred");
}

Table contextTable(const BevReport& report) {
  const BevFrame& frame = report.frame;
  const Rig& rig = *report.input.rig;
  Table table{{"what", "value"}, {"input", rig.name}, {"holds", rigText(rig)}};
  for (const std::string& nudge : nudgeTexts(rig, report.request.nudges)) table.push_back({"nudge", nudge});
  if (frame.job.features)
    table.push_back({"features", shapeText(frame.job.features->shape) + " from " + frame.featureSource});
  if (!frame.weightSource.empty()) table.push_back({"weights", frame.weightSource});
  if (report.computed()) table.push_back({"method", settingsText(frame.job.settings)});
  if (const BevMapPtr map = report.map(0)) table.push_back({"grid", gridText(map->grid)});
  if (report.fused)
    table.push_back({"fused with " + report.request.fuseWith, shapeText(report.fused->features.shape)});
  addProvenance(table, report.machine, report.warnings(), report.refusals());
  return table;
}

Table sidesTable(const BevReport& report) {
  Table table{{"side", "source", "ran on", "channels", "cells", "filled cells", "memory_bytes"}};
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const BevRun* run = report.run(i);
    if (run == nullptr) continue;
    const bool file = report.sides[i].isFile();
    table.push_back({sideLetter(i), report.label(i), file ? "" : processorOf(*run),
                     to_string(run->map->channels()), to_string(run->map->grid.cells()),
                     to_string(run->map->filledCells()), file ? "" : to_string(run->memoryBytes)});
  }
  return table;
}

Table timesTable(const BevReport& report) {
  NamedStatistics before;
  for (const StageStatistics& stage : report.frame.preparation)
    before.emplace_back(stage.name + ", in no total", stage.ms);
  Table table;
  addTimes(table, "", "the CPU", before);
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const BevRun* run = report.run(i);
    if (run == nullptr || !run->timings) continue;
    addTimes(table, sideLetter(i), run->backend, timedFigures(*run->timings));
    addTimes(table, sideLetter(i), run->backend, furtherFigures(*run));
  }
  return table;
}

Table differenceTable(const BevDifference& d) {
  return {{"values", "differing values", "differing cells", "max_abs", "mean_abs", "not finite on one side",
           "filled only in A", "filled only in B"},
          {to_string(d.values), to_string(d.differingValues), to_string(d.differingCells),
           plainNumber(d.largest), plainNumber(d.mean), to_string(d.nonFiniteMismatches),
           to_string(d.filledOnlyInA), to_string(d.filledOnlyInB)}};
}

Table soakTable(const Soak& soak) {
  const Statistics ms = summarise(soak.latenciesMs);
  return {{"frames", "median_ms", "p95_ms", "p99_ms", "max_ms", "first_bytes", "most_bytes", "last_bytes"},
          {to_string(ms.count), plainNumber(ms.median), plainNumber(ms.p95), plainNumber(ms.p99),
           plainNumber(ms.max), to_string(soak.memoryBytes.front()),
           to_string(std::ranges::max(soak.memoryBytes)), to_string(soak.memoryBytes.back())}};
}

}  // namespace

std::string commandFor(const BevReport& report) {
  const BevRequest& request = report.request;
  CommandLine command("bev");
  addInput(command, report);
  if (report.computed()) addMethod(command, request.settings, request.sources);
  for (const BevParameter& parameter : kBevParameters) {
    if (const double value = request.settings.*parameter.member; value != BevSettings().*parameter.member)
      command.add(parameter.flag, fmt::format("{}", value));
  }
  command.add(isMapFile(request.sides[0]) ? "--map" : "--backend", request.sides[0]);
  if (!request.sides[1].empty()) command.add("--against", request.sides[1]);
  if (request.undoesNudgesForB()) command.add("--b-unnudged");
  if (!request.fuseWith.empty()) command.add("--fuse", request.fuseWith);
  if (const BevRun* a = report.run(0); a != nullptr && a->soak)
    command.add("--soak", to_string(a->soak->latenciesMs.size()));
  return command.text();
}

Page pageOf(const BevReport& report) {
  Page page{"BEV map of " + report.input.rig->name,
            {},
            "The cameras, the map, the scene and the difference between the sides",
            {{"Input", contextTable(report)}, {"Sides", sidesTable(report)}, {"Times", timesTable(report)}},
            {commandFor(report)}};
  const BevRun* a = report.run(0);
  if (a == nullptr) return page;
  page.findings.push_back("A, " + report.label(0) + ": " + mapSummary(*a->map) + ".");
  if (report.difference) {
    page.findings.push_back("B is " + report.label(1) + ". " + differenceText(*report.difference));
    page.tables.push_back({"A against B", differenceTable(*report.difference)});
  }
  for (const Speedup& speedup : report.speedups()) page.findings.push_back(speedup.sentence());
  if (a->soak) {
    page.findings.push_back(joined(soakText(*a), " "));
    page.tables.push_back({"Soak of A", soakTable(*a->soak)});
  }
  return page;
}

}  // namespace voxelscope
