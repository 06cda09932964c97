#include "core/suite/changes.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace voxelscope {

std::string Change::verdict() const {
  constexpr double kLeastNoise = 0.03;
  if (!(std::abs(ratio() - 1) > std::max(kLeastNoise, before.value.spread() + after.spread())))
    return "within noise";
  return ratio() < 1 ? "better" : "worse";
}

SuiteChanges compareSuites(const SuiteReport& before, const SuiteReport& after) {
  SuiteChanges found;
  if (before.machine.summary() != after.machine.summary())
    found.warnings.push_back("The two ran on different hardware or threads: " + before.machine.summary() +
                             ", and then " + after.machine.summary() + ".");
  std::size_t figures = 0;
  for (const WorkloadResult& workload : after.workloads) figures += workload.measurements.size();
  for (const WorkloadResult& workload : before.workloads) {
    figures += workload.measurements.size();
    const auto other = std::ranges::find(after.workloads, workload.name, &WorkloadResult::name);
    if (other == after.workloads.end() || other->measurements.empty() || workload.measurements.empty())
      continue;
    if (other->description != workload.description)
      found.warnings.push_back(workload.name + " was " + workload.description + ", and then " +
                               other->description + ".");
    for (const Measurement& entry : workload.measurements) {
      if (const Measurement* later = after.find(workload.name, entry.subject, entry.measure))
        found.changes.push_back({workload.name, entry, later->value});
    }
  }
  if (found.changes.empty()) throw Error("the two reports have no figure in common");
  for (const auto& [report, which] : {std::pair(&before, "earlier"), {&after, "later"}}) {
    for (const WorkloadResult& workload : report->workloads) {
      for (const std::string& fault : workload.faults)
        found.warnings.push_back("The " + std::string(which) + " report has a fault in " + workload.name +
                                 ": " + fault);
    }
  }
  const std::size_t unsure = std::ranges::count_if(found.changes, [](const Change& change) {
    return change.before.unit == "ms" && std::min(change.before.value.count, change.after.count) < 3;
  });
  if (unsure > 0)
    found.warnings.push_back("Timed under three times, so that noise may pass for a change: " +
                             formatCount(unsure, "figure") + ".");
  if (figures > 2 * found.changes.size())
    found.warnings.push_back("In one report only, and so not compared: " +
                             formatCount(figures - 2 * found.changes.size(), "figure") + ".");
  return found;
}

}  // namespace voxelscope
