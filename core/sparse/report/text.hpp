#pragma once

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"
#include "core/sparse/report/report.hpp"

// A sparse report as words, for the terminal and the window alike.
namespace voxelscope {

/// "120,268 points in 2 frames", or "5,000 sites".
std::string inputText(const SparseInput& input);
/// What became of the points. The report must have its voxels.
std::string voxelsText(const SparseReport& report);
/// "58,012 sites → 4 layers → 21,377 sites of 32 channels". A must have run.
std::string netSummary(const SparseReport& report);

/// 2.5e9 becomes "2.5 G".
std::string formatLarge(double count);
/// Two digits, with an exponent where it is small.
std::string formatError(double error);

/// "5 subm", or with a name "5 subm conv2.0".
std::string layerLabel(const SparseReport& report, std::size_t layer);
/// A sentence if the voxel does not divide the range, and otherwise nothing.
std::string effectiveRangeText(const SparseReport& report);
/// Which layer is the first to differ, and why. It is empty if none does.
std::vector<std::string> diagnosisSentences(const SparseReport& report);

/// "grows 1.08×, over budget", or nothing.
std::string flagsOf(const SparseReport& report, std::size_t layer);
/// A row for the input and for each layer, with side A's times. A must have run.
Table layerTable(const SparseReport& report);
/// A row for each layer that was compared.
Table differenceTable(const SparseReport& report);
/// Empty if nothing was compared.
std::string differenceText(const SparseReport& report);
Table sweepTable(const OccupancySweep& sweep);

std::string sparseText(const SparseReport& report);

}  // namespace voxelscope
