#include "app/cli/options.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/suite/pytorch.hpp"
#include "core/suite/suite_report.hpp"
#include "kernels/gpu.hpp"
#include "kernels/image_backends.hpp"
#include "kernels/sparse_backends.hpp"

#include <iostream>

namespace voxelscope::cli {
namespace {

struct Options {
  std::vector<std::string> workloads;
  std::vector<std::string> backends;
  std::string data;
  std::optional<std::string> save;
  std::vector<std::string> compare;
  bool list = false;
  TimingOptions timing;
};

ExitCode listWorkloads(bool json) {
  std::vector<std::string> names;
  for (const Workload& workload : allWorkloads())
    names.push_back(workload.name + (workload.onRequest && !json ? " (only when named)" : ""));
  print(json ? workloadNamesJson(names) : joined(names, "\n") + "\n");
  return kSuccess;
}

ExitCode compareReports(const std::vector<std::string>& paths, bool json) {
  const SuiteReport before = readSuiteJson(paths.at(0));
  const SuiteChanges found = compareSuites(before, readSuiteJson(paths.at(1)));
  print(json ? changesJson(found) : changesText(found));
  printWarnings(found.warnings);
  return kSuccess;
}

void check(const Options& options) {
  for (const std::string& name : options.backends) {
    const auto among = [&](const auto&... lists) { return ((lists.find(name) != nullptr) || ...); };
    if (name != kPytorch && !among(normalsBackends(), bevBackends(), sparseBackends(), imageBackends()))
      throw UsageError("there is no backend " + inQuotes(name));
  }
  checkOutput(options.save, ".json");
}

ExitCode runBench(const Options& options, bool json) {
  const std::vector<Workload> workloads = chooseWorkloads(options.workloads);
  check(options);
  const SuiteContext context{normalsBackends(),
                             bevBackends(),
                             sparseBackends(),
                             imageBackends(),
                             fastestHostMemory(),
                             options.timing.threads,
                             options.timing.repetition,
                             options.data,
                             options.backends,
                             limitGpuMemory,
                             peakGpuMemory,
                             copyToGpu};
  SuiteReport report{describeMachine(gpuInfo())};
  report.machine.threads = options.timing.threads;
  if (!json) print(report.machine.summary() + "\n");
  for (const Workload& workload : workloads) {
    if (json) std::cerr << workload.name << '\n';
    report.workloads.push_back(runWorkload(workload, context));
    if (!json) print(workloadText(report.workloads.back()));
  }
  if (std::ranges::all_of(report.workloads,
                          [](const WorkloadResult& result) { return result.measurements.empty(); })) {
    const WorkloadResult& first = report.workloads.at(0);
    throw Error("nothing was measured. " + first.name + ": " +
                (first.omissions.empty() ? "it has none of those backends" : first.omissions[0].reason));
  }
  print(json ? suiteJson(report) : targetsText(report));
  if (options.save) saveText(*options.save, suiteJson(report));
  printWarnings(faultsOf(report));
  if (!faultsOf(report).empty()) return kGateFailed;
  const auto failed = [](const WorkloadResult& result) {
    return std::ranges::any_of(result.omissions, &Omission::failed);
  };
  return std::ranges::any_of(report.workloads, failed) ? kFailure : kSuccess;
}

}  // namespace

Action defineBench(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  CLI::Option* workloads =
      command.add_option("workloads", options->workloads, "Such as normals or normals/room; by default all")
          ->type_name("NAME");
  CLI::Option* list = command.add_flag("--list", options->list, "Name the workloads");
  command
      .add_option("--data", options->data,
                  "The folder of real scans; without it, only workloads on samples run")
      ->type_name("FOLDER")
      ->envname("VOXELSCOPE_DATA");
  CLI::Option* backends = command.add_option("--backend", options->backends, "Time only these")
                              ->type_name("NAME,...")
                              ->delimiter(',')
                              ->allow_extra_args(false);
  CLI::Option* save =
      command.add_option("--save", options->save, "Save the report as JSON too")->type_name("OUT.json");
  command
      .add_option("--compare", options->compare, "Measure nothing, and set two saved reports side by side")
      ->type_name("BEFORE.json AFTER.json")
      ->expected(2)
      ->excludes(workloads, list, backends, save);
  options->timing.addTo(command);
  return [options](bool json) {
    if (options->list) return listWorkloads(json);
    return options->compare.empty() ? runBench(*options, json) : compareReports(options->compare, json);
  };
}

}  // namespace voxelscope::cli
