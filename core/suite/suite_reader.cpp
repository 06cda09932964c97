// Reads back what suiteJson() wrote.

#include "core/base/text.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/normals/report/json.hpp"
#include "core/report/json_parts.hpp"
#include "core/suite/suite_report.hpp"

namespace voxelscope {
namespace {

int countIn(const Json& value) {
  if (!value.is_number_unsigned() || value > std::numeric_limits<int>::max())
    throw Error("it is not a report of bench: " + inQuotes(value.dump()) + " is not a count");
  return value;
}

/// The quartiles are not saved, so they are set to give the spread that is.
Statistics statisticsIn(const Json& figure) {
  Statistics value = summarise({});
  value.count = countIn(figure.at("count"));
  value.min = figure.at("min");
  value.p25 = value.median = figure.at("median");
  value.p75 = value.median * (1 + figure.at("spread").get<double>());
  value.p95 = figure.at("p95");
  return value;
}

SuiteReport suiteIn(const Json& json) {
  if (json.at("format") != kReportFormat) throw Error("it has a format that this version does not know");
  SuiteReport report;
  const Json& machine = json.at("machine");
  report.machine.cpu = machine.at("cpu");
  report.machine.threads = countIn(machine.at("threads"));
  report.machine.simd = machine.at("simd");
  if (machine.at("gpu").is_null()) {
    report.machine.gpu.unavailable = machine.at("gpu_unavailable");
  } else {
    report.machine.gpu.name = machine.at("gpu").at("name");
    report.machine.gpu.runtime = machine.at("gpu").value("cuda_runtime", "");
  }
  const auto warnings = json.value("warnings", std::vector<std::string>());
  for (const Json& workload : json.at("workloads")) {
    WorkloadResult& result =
        report.workloads.emplace_back(WorkloadResult{workload.at("name"), workload.at("description")});
    for (const Json& figure : workload.at("figures"))
      result.add(figure.at("subject"), figure.at("measure"), statisticsIn(figure), figure.at("unit"));
    for (const std::string& warning : warnings) {
      if (warning.starts_with(result.name + ": "))
        result.faults.push_back(warning.substr(result.name.size() + 2));
    }
  }
  return report;
}

}  // namespace

SuiteReport readSuiteJson(const std::string& path) {
  try {
    return suiteIn(parseUsersJson(MappedFile(path).bytes()));
  } catch (const Json::exception& failure) {
    const std::string_view reason = failure.what();
    throw Error(path +
                ": it is not a report of bench: " + printable(reason.substr(reason.find(' ') + 1, 200)));
  } catch (const Error& failure) {
    throw Error(path + ": " + failure.what());
  }
}

}  // namespace voxelscope
