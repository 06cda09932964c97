#pragma once

#include "core/timing/machine.hpp"
#include "core/timing/statistics.hpp"

#include <optional>
#include <string_view>

// What `bench` measured, as plain values.
namespace voxelscope {

struct Measurement {
  /// A backend or a baseline.
  std::string subject;
  std::string measure;
  /// "ms" or "MB". Less is better in both.
  std::string unit;
  Statistics value;
};

struct Omission {
  /// Empty for all of a workload.
  std::string subject;
  std::string reason;
  /// It should have run, and was neither absent nor declined.
  bool failed = false;
};

struct WorkloadResult {
  std::string name;
  std::string description = {};
  std::vector<Measurement> measurements = {};
  std::vector<Omission> omissions = {};
  /// Sentences on results that should have agreed and did not.
  std::vector<std::string> faults = {};

  void add(const std::string& subject, const std::string& measure, const Statistics& value,
           const std::string& unit = "ms") {
    measurements.push_back({subject, measure, unit, value});
  }
};

struct SuiteReport {
  Machine machine;
  std::vector<WorkloadResult> workloads = {};

  /// Null if it was not measured.
  const Measurement* find(std::string_view workload, std::string_view subject,
                          std::string_view measure) const;
};

}  // namespace voxelscope
