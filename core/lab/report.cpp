#include "core/lab/report.hpp"

#include "core/lab/json.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/report/command_line.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace voxelscope {
namespace {

std::string placeOf(std::string_view backend) {
  return backend == kSimulatorBackend ? "in the simulator" : "on the GPU";
}

/// Null unless the simulator has run the first size to its end.
const Trial* countedTrial(const LabReport& report) {
  const KernelCheck* check = report.checkBy(kSimulatorBackend);
  return check != nullptr && !check->trials.empty() && check->trials[0].complete ? check->trials.data()
                                                                                 : nullptr;
}

Json countsJson(const LineCounts& counts) {
  return {{"requests", counts.requests},
          {"sectors", counts.sectors()},
          {"load_sectors", counts.loadSectors},
          {"store_sectors", counts.storeSectors},
          {"sector_use", counts.sectorUse()},
          {"shared_requests", counts.sharedRequests},
          {"bank_conflicts", counts.bankConflicts},
          {"idle_lanes", counts.idleShare()}};
}

Table timesTable(const LabReport& report) {
  Table table{{"kernel", "on the device", "with transfers"}};
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    const Timings* timings = report.timings(side);
    if (timings != nullptr && timings->gpu)
      table.push_back({report.label(side), formatDuration(timings->gpu->device.median),
                       formatDuration(timings->total.median)});
  }
  return table;
}

}  // namespace

Findings LabReport::findings() const {
  Findings all;
  for (const KernelCheck& check : checks) {
    Findings found = check.findings;
    // A GPU sees only the effects of what the simulator has already named.
    if (!all.empty())
      std::erase_if(found, [](const Finding& finding) { return finding.kind != Finding::Kind::Compile; });
    mergeFindings(all, found);
  }
  return all;
}

const KernelCheck* LabReport::checkBy(std::string_view backend) const {
  const auto found = std::ranges::find(checks, backend, &KernelCheck::backend);
  return found != checks.end() ? &*found : nullptr;
}

std::vector<std::string> LabReport::warnings() const {
  std::vector<std::string> all = notes;
  if (passed() && sides.empty() && !usesName(job.source, "gridDim") &&
      job.launch.over(LaunchPragma::in(job.source).choice()).grid)
    all.emplace_back(
        "The grid is fixed and the kernel never reads gridDim, so it may leave a larger input unfinished.");
  for (const auto& outcome : sides) {
    if (!outcome.refusal.empty()) all.push_back(outcome.refusalSentence());
  }
  return all;
}

std::string verdictText(const LabReport& report) {
  if (report.checks.empty()) return "It has not been run.";
  if (!report.passed()) return "Failed, with " + formatCount(report.findings().size(), "finding") + ".";
  std::vector<std::string> places;
  places.reserve(report.checks.size());
  for (const KernelCheck& check : report.checks) places.push_back(placeOf(check.backend));
  return "Passed at " + formatCount(report.job.exercise->sizes.size(), "size") + ", " +
         listed(places, "and") + ".";
}

Table countsTable(const Trial& trial) {
  Table table{
      {"line", "requests", "sectors", "bytes used", "shared requests", "bank conflicts", "idle lanes"}};
  const auto add = [&](const std::string& label, const LineCounts& counts) {
    const auto ifAny = [](std::uint64_t requests, const std::string& text) {
      return requests > 0 ? text : "";
    };
    table.push_back({label, ifAny(counts.requests, formatCount(counts.requests)),
                     ifAny(counts.requests, formatCount(counts.sectors())),
                     ifAny(counts.requests, formatShare(counts.sectorUse())),
                     ifAny(counts.sharedRequests, formatCount(counts.sharedRequests)),
                     ifAny(counts.sharedRequests, formatCount(counts.bankConflicts)),
                     formatShare(counts.idleShare())});
  };
  for (const LineCounts& counts : trial.lines) {
    if (counts.requests + counts.sharedRequests > 0 || counts.idleShare() > 0)
      add(std::to_string(counts.line), counts);
  }
  add("all", trial.totals());
  return table;
}

std::string labText(const LabReport& report) {
  const Exercise& exercise = *report.job.exercise;
  std::string text = labelledLine("Exercise", exercise.name + ": " + exercise.title);
  if (const Trial* trial = countedTrial(report))
    text += fmt::format("\nCounted in the simulator with {}, on {}:\n{}", exercise.sizes[0].text(),
                        trial->launch.text(), plainText(countsTable(*trial)));
  if (const Table times = timesTable(report); times.size() > 1)
    text += fmt::format("\nMedian times on {} with {}:\n{}", report.machine.gpu.name,
                        exercise.timedSize.text(), plainText(times));
  for (const KernelCheck& check : report.checks) {
    if (!check.printed.empty())
      text += "\nIt printed " + placeOf(check.backend) + ":\n" + check.printed + "\n";
  }
  text += "\n";
  for (const Finding& finding : report.findings())
    text += fmt::format("{}:{}: {}: {}\n", printable(report.file), finding.line, finding.kindName(),
                        finding.message);
  return text + verdictText(report) + "\n";
}

std::string labJson(const LabReport& report) {
  Json json = headJson(report.machine, report.warnings());
  Json lab{{"exercise", report.job.exercise->name},
           {"file", report.file},
           {"passed", report.passed()},
           {"findings", findingsJson(report.findings())},
           {"backends", Json::array()}};

  for (const KernelCheck& check : report.checks) {
    lab["backends"].push_back(check.backend);
    if (!check.printed.empty() && !lab.contains("printed")) lab["printed"] = check.printed;
  }
  if (const Trial* trial = countedTrial(report)) {
    lab["counts"] = countsJson(trial->totals());
    for (const LineCounts& counts : trial->lines) {
      Json& line = lab["lines"].emplace_back(Json{{"line", counts.line}});
      line.update(countsJson(counts));
    }
  }
  json["lab"] = lab;
  addSides(json, report, [](std::size_t) { return Json::object(); });
  return jsonText(json);
}

std::string commandFor(const LabReport& report) {
  CommandLine command("lab check");
  const auto& [exercise, source, launch, seconds] = report.job;
  // The slash tells a folder from a built-in exercise of that name.
  command.addPath(exercise->folder.empty() ? exercise->name
                                           : (std::filesystem::path(exercise->folder) / "").string());
  command.addPath(report.file.empty() ? exercise->name + ".cu" : report.file);
  if (launch.block) command.add("--block", launch.block->text(","));
  if (launch.grid) command.add("--grid", launch.grid->text(","));
  if (launch.sharedBytes) command.add("--shared", std::to_string(*launch.sharedBytes));
  if (seconds != kUsualLabSeconds) command.add("--time-limit", fmt::format("{}", seconds));
  return command.text();
}

Page pageOf(const LabReport& report) {
  const Exercise& exercise = *report.job.exercise;
  Table context{{"what", "value"}, {"exercise", exercise.name}, {"kernel", exercise.signature()}};
  addProvenance(context, report.machine, report.warnings());
  Page page{exercise.title,
            {verdictText(report)},
            "The kernel's threads, its output and the difference from the reference",
            {{"Input", context}},
            {commandFor(report)},
            htmlElement("pre", report.job.source)};
  Table findings{{"kind", "line", "message"}};
  for (const Finding& finding : report.findings())
    findings.push_back({std::string(finding.kindName()), std::to_string(finding.line), finding.message});
  if (findings.size() > 1) page.tables.push_back({"Findings", findings});
  if (const Trial* trial = countedTrial(report))
    page.tables.push_back({"Counted in the simulator with " + exercise.sizes[0].text(), countsTable(*trial)});
  Table times;
  addTimes(times, report);
  if (!times.empty()) page.tables.push_back({"Times with " + exercise.timedSize.text(), times});
  addSpeedups(page, report);
  return page;
}

}  // namespace voxelscope
