#pragma once

#include "core/lab/check.hpp"
#include "core/report/page.hpp"

namespace voxelscope {

/// The sides that are timed on a GPU.
inline constexpr const char* kYourSide = "yours";
inline constexpr const char* kTextbookSide = "textbook";
inline constexpr const char* kTunedSide = "tuned";
inline constexpr const char* kCopySide = "copy floor";

/// What became of one kernel. It has sides only once a GPU has found it right, and timed it.
struct LabReport : Sides<Side, RunRecord> {
  LabJob job;
  /// The kernel's file. Empty for text that was typed in.
  std::string file = {};
  std::vector<KernelCheck> checks = {};
  /// Sentences on what was not checked or timed, and why.
  std::vector<std::string> notes = {};

  /// Of all backends.
  Findings findings() const;
  bool passed() const { return !checks.empty() && findings().empty(); }
  /// Null if that backend has not run.
  const KernelCheck* checkBy(std::string_view backend) const;
  std::string label(std::size_t side) const { return sides.at(side).side.name; }
  /// The notes, and why a side was not timed.
  std::vector<std::string> warnings() const;
};

using LabReportPtr = std::shared_ptr<const LabReport>;

/// "Passed at 6 sizes in the simulator.", or "Failed: 2 findings."
std::string verdictText(const LabReport& report);
/// The simulator's counts, with a row for each line that touches memory or leaves lanes idle.
Table countsTable(const Trial& trial);

std::string labText(const LabReport& report);
std::string labJson(const LabReport& report);
std::string commandFor(const LabReport& report);
Page pageOf(const LabReport& report);

}  // namespace voxelscope
