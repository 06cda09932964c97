#pragma once

#include "core/lab/report.hpp"

namespace voxelscope {

struct Grade {
  /// From the folder that was graded.
  std::string file;
  Findings findings = {};
  /// Why it could not be checked. Empty if it was.
  std::string refusal = {};

  bool passed() const { return findings.empty() && refusal.empty(); }
};

/// The .cu files under a folder, at any depth, in order of path. Throws Error if there is none.
std::vector<std::string> kernelFilesUnder(const std::string& folder);

/// A row for each file.
Table gradesTable(const std::vector<Grade>& grades);
std::string gradesJson(const Exercise& exercise, const std::vector<Grade>& grades, const Machine& machine,
                       const std::vector<std::string>& warnings);

}  // namespace voxelscope
