#pragma once

#include "core/report/report.hpp"

// A report as words and tables, for the terminal and the window alike.
namespace voxelscope {

/// Rows of cells. The first cell of a row is its label.
using Table = std::vector<std::vector<std::string>>;

/// "191,976 points → 4,801 voxels, 4,801 with a normal".
std::string resultSummary(const NormalsResult& result);

/// With a heading row.
Table angleTable(const Comparison& comparison);

/// A sentence each for the matching, the sign flips and the ties.
std::vector<std::string> comparisonCounts(const Comparison& comparison);

/// Each thing that was timed for one backend, as a plain-text table with notes.
std::string timingDetails(const Timings& timings, double firstCallMs);

/// "GPU" or "16 threads".
std::string processorOf(const NormalsRun& run);

/// Pads the cells into columns.
std::string plainText(const Table& table, std::string_view indent = "  ");

std::string infoText(const Input& input);
std::string normalsText(const NormalsReport& report);

}  // namespace voxelscope
