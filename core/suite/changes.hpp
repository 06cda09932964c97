#pragma once

#include "core/suite/suite.hpp"

namespace voxelscope {

/// One figure in two reports.
struct Change {
  std::string workload;
  Measurement before;
  Statistics after;

  double ratio() const { return after.median / before.value.median; }
  /// "better", "worse", or "within noise" where the change is under 3% or under the two spreads together.
  std::string verdict() const;
};

struct SuiteChanges {
  std::vector<Change> changes;
  /// Sentences on what makes the two hard to compare.
  std::vector<std::string> warnings;
};

/// Throws Error if they have no figure in common.
SuiteChanges compareSuites(const SuiteReport& before, const SuiteReport& after);

}  // namespace voxelscope
