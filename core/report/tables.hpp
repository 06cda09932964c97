#pragma once

#include "core/report/table.hpp"
#include "core/sweep/scaling.hpp"
#include "core/sweep/sweep.hpp"

// A report as words and tables, for the terminal and the window alike.
namespace voxelscope {

/// "191,976 points → 4,801 voxels, 4,801 with a normal".
std::string resultSummary(const NormalsResult& result);

/// "A", "B" or nothing.
std::string sideLetter(std::size_t side);
/// All that a side uses, and the same after its name. Empty if there is no such side.
std::string settingsText(const NormalsReport& report, std::size_t side);
std::string sideText(const NormalsReport& report, std::size_t side);
std::string softwareText(const NormalsReport& report);

using NamedStatistics = std::vector<std::pair<std::string, Statistics>>;
NamedStatistics angleGroups(const Comparison& comparison);
NamedStatistics timedFigures(const Timings& timings);

Table angleTable(const Comparison& comparison);

/// "by cell", or which other way the voxels were paired.
std::string matchingText(const Comparison& comparison);

/// A sentence each for the matching, the sign flips and the ties.
std::vector<std::string> comparisonCounts(const Comparison& comparison);

/// The two sides and their mean angle. The report must have a comparison.
std::string comparisonHeadline(const NormalsReport& report);

/// Each thing that was timed for one backend, as a plain-text table with notes.
std::string timingDetails(const Timings& timings, double firstCallMs, const NamedStatistics& more = {});

/// Lines of a report's head.
std::string labelledLine(std::string_view label, const std::string& value);
std::string machineLines(const Machine& machine);

/// "GPU" or "16 threads", and empty for a side that is no backend.
std::string processorOf(const NormalsRun& run);

/// The same, where 0 threads is a GPU.
std::string processorText(int threads);

Table bandwidthTable(const std::vector<Bandwidth>& rows);

/// The format of a file, and the layout that was assumed for it, in brackets after a space. Empty for a
/// sample.
std::string formatNote(const Cloud& cloud);
std::string infoText(const Input& input);
std::string normalsText(const NormalsReport& report);
std::string sweepText(const Input& input, const Sweep& sweep);
std::string scalingText(const Input& input, const Scaling& scaling);

}  // namespace voxelscope
