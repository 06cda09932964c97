#include "core/bev/report/page.hpp"

#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"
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

void addSettings(CommandLine& command, const BevReport& report) {
  const BevSettings& settings = report.request.settings;
  BevSettings implied = settingsOf(settings.convention);
  if (settings.convention != Convention::Own)
    command.add(kConventionParameter.flag, kConventionParameter.textIn(settings));
  if (!report.computed()) {
    command.addChanged(std::tuple_cat(kBevGridParameters, kMapLayoutParameters), settings, implied);
    if (!report.request.sources.head.empty()) command.add("--head", report.request.sources.head);
    return;
  }
  // The default method depends on the rig, so it is always named.
  command.add(kBevMethodParameter.flag, kBevMethodParameter.textIn(settings));
  implied.method = settings.method;
  command.addChanged(kBevParameters, settings, implied);
  FrameSources sources = report.request.sources;
  if (settings.method != BevMethod::LiftSum) sources.weights.clear();
  if (settings.method == BevMethod::Lidar)
    sources = {.head = sources.head,
               .headInput = sources.headInput,
               .headOutputs = sources.headOutputs,
               .provider = sources.provider};
  command.addChanged(kSourceParameters, sources);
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
  if (!report.inputRefusal.empty()) table.push_back({"not done", report.inputRefusal});
  addProvenance(table, report.machine, report.warnings());
  return table;
}

Table sidesTable(const BevReport& report) {
  Table table{{"side", "source", "ran on", "channels", "cells", "filled cells", "memory_bytes"}};
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const BevRun* run = report.run(i);
    if (run == nullptr) continue;
    const bool file = report.sides[i].side.isFile();
    table.push_back({sideLetter(i), report.label(i), file ? "" : processorText(run->threads),
                     to_string(run->map->channels()), to_string(run->map->grid.cells()),
                     to_string(run->map->filledCells()), file ? "" : to_string(run->memoryBytes)});
  }
  return table;
}

Table timesTable(const BevReport& report) {
  NamedStatistics before;
  for (const StageStatistics& stage : report.frame.preparation)
    before.emplace_back(stage.name + ", not in the total", stage.ms);
  Table table;
  addTimes(table, "", "the CPU", before);
  addTimes(table, report);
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
  addSettings(command, report);
  command.add(isMapFile(request.sides[0]) ? "--map" : "--backend", request.sides[0]);
  if (!request.sides[1].empty()) command.add("--against", request.sides[1]);
  if (request.undoesNudgesForB()) command.add("--b-unnudged");
  if (!request.fuseWith.empty()) command.add("--fuse", request.fuseWith);
  for (const std::string& path : request.boxes) command.add("--boxes", path);
  if (!report.alignments.empty()) command.add("--check-calibration");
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
  page.findings = diagnosisSentences(report);
  page.findings.push_back("A, " + report.label(0) + ": " + mapSummary(*a->map) + ".");
  if (report.difference) {
    page.findings.push_back("B is " + report.label(1) + ". " + differenceText(*report.difference));
    page.tables.push_back({"A against B", differenceTable(*report.difference)});
  }
  addSpeedups(page, report);
  std::ranges::copy(alignmentSentences(report.alignments), std::back_inserter(page.findings));
  for (TitledTable table : {TitledTable{"From the images to the head", chainTable(report)},
                            TitledTable{"Boxes", boxesTable(report)}}) {
    if (!table.rows.empty()) page.tables.push_back(std::move(table));
  }
  if (a->soak) {
    page.findings.push_back(joined(soakText(*a), " "));
    page.tables.push_back({"Soak of A", soakTable(*a->soak)});
  }
  return page;
}

}  // namespace voxelscope
