#pragma once

#include "core/bev/report/report.hpp"
#include "core/report/common_text.hpp"
#include "core/report/table.hpp"

// A BEV report as words, for the terminal and the window alike.
namespace voxelscope {

/// "6 cameras, 34,688 points".
std::string rigText(const Rig& rig);
std::string settingsText(const BevSettings& settings);
std::string gridText(const BevGrid& grid);
/// "[64, 200, 200], 35,120 of 40,000 cells (87.8% filled)".
std::string mapSummary(const BevMap& map);
/// "87.8% filled".
std::string filledText(const BevMap& map);
/// Short enough for a title.
std::string differenceHeadline(const BevDifference& difference);
std::string differenceText(const BevDifference& difference);
/// A sentence each on the latency and the memory. Empty if it did not soak.
std::vector<std::string> soakText(const BevRun& run);

std::string bevText(const BevReport& report);

/// Of a camera's image, as in "12.5 ms after the sweep".
std::string offsetText(double ms);

/// A sentence on whether rounding explains it.
std::string agreementText(const BevDifference& difference);
std::vector<std::string> diagnosisSentences(const BevReport& report);

/// These are empty where the report has none.
Table boxesTable(const BevReport& report);
Table chainTable(const BevReport& report);
std::vector<std::string> alignmentSentences(const std::vector<Alignment>& alignments);

}  // namespace voxelscope
