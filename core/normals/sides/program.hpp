#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

inline constexpr double kUsualProgramSeconds = 60;

/// Neither is ever put in a ratio with a backend's time.
struct ProgramTimes {
  /// From its start to its end, with its own reading and writing.
  double processMs = 0;
  /// From each line "voxelscope-time NAME MILLISECONDS" that it printed.
  std::vector<StageTime> selfReported = {};

  /// "whole process 312 ms; self-reported: normals 0.1 ms".
  std::string text() const;
};

/// The words of a side's name after "run:". Quotes and backslashes group them as in a shell, which is never
/// started. Throws UsageError.
std::vector<std::string> programWords(std::string_view side);

struct ProgramAnswer {
  /// In the input's own frame.
  CloudPtr rows;
  ProgramTimes times;
};

/// Gives the program the cloud as a binary PCD, and reads what it wrote. Throws Error with the end of its
/// output if it fails, or runs for longer than `seconds`.
ProgramAnswer runProgramSide(const std::string& side, const Cloud& cloud, const NormalsSettings& settings,
                             double seconds, const Task& task);

/// For a sweep, a backend whose result is these rows.
using RowSource =
    std::function<CloudPtr(const CloudPtr& cloud, const NormalsSettings& settings, const Task& task)>;
NormalsBackend backendOfRows(const std::string& name, RowSource source);
NormalsBackend programBackend(const std::string& side, double seconds);

}  // namespace voxelscope
