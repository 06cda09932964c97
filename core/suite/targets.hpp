#pragma once

#include "core/suite/suite.hpp"

namespace voxelscope {

/// A figure that the project aims for, and what one run made of it.
struct TargetResult {
  std::string workload;
  std::string measure;
  double value;
  /// After a number, as in " µs" or "×".
  std::string unit;
  double limit;
  bool atMost;

  bool met() const { return atMost ? value <= limit : value >= limit; }
};

/// Of the targets whose figures the report holds. Those for a GPU were set for an H100 or H200.
std::vector<TargetResult> checkTargets(const SuiteReport& report);

}  // namespace voxelscope
