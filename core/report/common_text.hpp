#pragma once

#include "core/cloud/cloud.hpp"
#include "core/report/table.hpp"
#include "core/timing/machine.hpp"
#include "core/timing/timings.hpp"

// The wording that every workspace shares.
namespace voxelscope {

/// "A", "B" or nothing.
std::string sideLetter(std::size_t side);

using NamedStatistics = std::vector<std::pair<std::string, Statistics>>;
NamedStatistics timedFigures(const Timings& timings);

/// Each thing that was timed for one backend, as a plain-text table with notes.
std::string timingDetails(const Timings& timings, double firstCallMs, const NamedStatistics& more = {});

/// Lines of a report's head.
std::string labelledLine(std::string_view label, const std::string& value);
std::string machineLines(const Machine& machine);

/// "16 threads", or "GPU" for 0.
std::string processorText(int threads);

Table bandwidthTable(const std::vector<Bandwidth>& rows);

/// The format of a file, and the layout that was assumed for it, in brackets after a space. Empty for a
/// sample.
std::string formatNote(const Cloud& cloud);

/// "250 withheld" and "500 with no return", where there are any.
std::vector<std::string> leftOutPhrases(const LeftOutPoints& points);

}  // namespace voxelscope
