#include "core/suite/suite_report.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/json.hpp"
#include "core/report/json_parts.hpp"
#include "core/report/table.hpp"
#include "core/suite/targets.hpp"

#include <map>

namespace voxelscope {
namespace {

std::string amount(double value, const std::string& unit) {
  return unit == "ms" ? formatDuration(value) : formatNumber(value) + " " + printable(unit);
}

Json toJson(const WorkloadResult& workload) {
  Json json{{"name", workload.name},
            {"description", workload.description},
            {"figures", Json::array()},
            {"not_run", Json::array()}};
  for (const Measurement& entry : workload.measurements) {
    Json figure{{"subject", entry.subject}, {"measure", entry.measure}, {"unit", entry.unit}};
    figure.update(timesJson(entry.value));
    json["figures"].push_back(figure);
  }
  for (const Omission& omission : workload.omissions)
    json["not_run"].push_back({{"subject", omission.subject.empty() ? Json() : Json(omission.subject)},
                               {"reason", omission.reason}});
  return json;
}

}  // namespace

std::string workloadText(const WorkloadResult& workload) {
  Table table{{"", "", "median", "min", "P95", "spread", "runs"}};
  for (const auto& [subject, measure, unit, value] : workload.measurements)
    table.push_back({subject, measure, amount(value.median, unit), amount(value.min, unit),
                     amount(value.p95, unit), value.count > 2 ? formatShare(value.spread()) : "",
                     formatCount(value.count)});
  std::string text = "\n" + workload.name +
                     (workload.description.empty() ? "" : ": " + printable(workload.description)) + "\n";
  if (table.size() > 1) text += plainText(table);
  std::map<std::string, std::vector<std::string>> byReason;
  for (const Omission& omission : workload.omissions)
    byReason[omission.reason].push_back(omission.subject.empty() ? "it" : omission.subject);
  for (const auto& [reason, subjects] : byReason)
    text += "  " + joined(subjects, ", ") + " did not run: " + printable(reason) + "\n";
  return text;
}

std::string targetsText(const SuiteReport& report) {
  Table table{{"", "measured", "target", ""}};
  for (const TargetResult& target : checkTargets(report))
    table.push_back({target.workload + ": " + target.measure, formatNumber(target.value) + target.unit,
                     (target.atMost ? "at most " : "at least ") + formatNumber(target.limit) + target.unit,
                     target.met() ? "met" : "MISSED"});
  return table.size() > 1 ? "\nTargets\n" + plainText(table) : "";
}

std::vector<std::string> faultsOf(const SuiteReport& report) {
  std::vector<std::string> faults;
  for (const WorkloadResult& workload : report.workloads) {
    for (const std::string& fault : workload.faults) faults.push_back(workload.name + ": " + fault);
  }
  return faults;
}

std::string workloadNamesJson(const std::vector<std::string>& names) {
  return jsonText({{"format", kReportFormat}, {"workloads", names}});
}

std::string suiteJson(const SuiteReport& report) {
  Json json = headJson(report.machine, faultsOf(report));
  json["workloads"] = json["targets"] = Json::array();
  for (const WorkloadResult& workload : report.workloads) json["workloads"].push_back(toJson(workload));
  for (const TargetResult& target : checkTargets(report))
    json["targets"].push_back({{"workload", target.workload},
                               {"measure", target.measure},
                               {"value", target.value},
                               {"unit", trimmed(target.unit)},
                               {target.atMost ? "at_most" : "at_least", target.limit},
                               {"met", target.met()}});
  return jsonText(json);
}

std::string changesText(const SuiteChanges& found) {
  Table table{{"", "before", "after", "ratio", ""}};
  for (const Change& change : found.changes) {
    const Measurement& before = change.before;
    table.push_back({printable(change.workload + ": " + before.subject + ", " + before.measure),
                     amount(before.value.median, before.unit), amount(change.after.median, before.unit),
                     formatNumber(change.ratio()) + "×", change.verdict()});
  }
  return plainText(table, "");
}

std::string changesJson(const SuiteChanges& found) {
  Json json{{"format", kReportFormat}, {"warnings", found.warnings}};
  for (const Change& change : found.changes) {
    const Measurement& before = change.before;
    json["changes"].push_back({{"workload", change.workload},
                               {"subject", before.subject},
                               {"measure", before.measure},
                               {"unit", before.unit},
                               {"before", timesJson(before.value)},
                               {"after", timesJson(change.after)},
                               {"ratio", change.ratio()},
                               {"verdict", change.verdict()}});
  }
  return jsonText(json);
}

}  // namespace voxelscope
