#pragma once

#include "core/normals/sweep/scaling.hpp"
#include "core/normals/sweep/sweep.hpp"
#include "core/report/common_text.hpp"

// A report of normals as words and tables, for the terminal and the window alike.
namespace voxelscope {

/// "191,976 points → 4,801 voxels, 4,801 with a normal".
std::string resultSummary(const NormalsResult& result);

/// All that a side uses, and the same after its name. Empty if there is no such side.
std::string settingsText(const NormalsReport& report, std::size_t side);
std::string sideText(const NormalsReport& report, std::size_t side);
std::string softwareText(const NormalsReport& report);

NamedStatistics angleGroups(const Comparison& comparison);

Table angleTable(const Comparison& comparison);

/// "by cell", or which other way the voxels were paired. This and the next need a comparison.
std::string matchingText(const NormalsReport& report);

/// A sentence each for the matching, the sign flips and the ties.
std::vector<std::string> comparisonCounts(const NormalsReport& report);

/// The two sides and their mean angle. The report must have a comparison.
std::string comparisonHeadline(const NormalsReport& report);

/// "GPU" or "16 threads", and empty for a side that is no backend.
std::string processorOf(const NormalsRun& run);

/// The RMS angle, the shares within a few degrees and the share that face the other way.
std::string accuracySentence(const Comparison& comparison);

std::string infoText(const Input& input);
std::string normalsText(const NormalsReport& report);
std::string sweepText(const Input& input, const Sweep& sweep);
std::string scalingText(const Input& input, const Scaling& scaling);

}  // namespace voxelscope
