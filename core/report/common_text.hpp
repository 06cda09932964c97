#pragma once

#include "core/base/text.hpp"
#include "core/cloud/cloud.hpp"
#include "core/report/table.hpp"
#include "core/run/sides.hpp"
#include "core/timing/machine.hpp"

// The wording that every workspace shares.
namespace voxelscope {

/// "A", "B" or nothing.
std::string sideLetter(std::size_t side);

NamedStatistics timedFigures(const Timings& timings);

/// A row of statistics for each figure.
Table figuresTable(const NamedStatistics& figures);

/// Each thing that was timed for a backend, as a plain-text table with notes.
std::string timingDetails(const RunRecord& run, const NamedStatistics& further);

/// A side's block of a plain-text report: a heading that ends with `summary`, and its timings if it has any.
template <class Report>
std::string sideBlock(const Report& report, std::size_t side, const std::string& summary = {});

/// The ratios of A's and B's times, as sentences.
template <class Report>
std::vector<std::string> speedupSentences(const Report& report) {
  std::vector<std::string> sentences;
  for (const Speedup& speedup : speedups(report)) sentences.push_back(speedup.sentence());
  return sentences;
}

/// Each sentence on a line of its own.
std::string linesOf(const std::vector<std::string>& sentences, std::string_view indent = {});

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

template <class Report>
std::string sideBlock(const Report& report, std::size_t side, const std::string& summary) {
  const auto& run = *report.run(side);
  const Side& source = report.sides[side].side;
  std::string text =
      "\n" + (report.has(1) && side < 2 ? sideLetter(side) + ", " : "") + printable(report.label(side));
  if (source.isBackend()) text += " (" + processorText(run.threads) + ")";
  return text + (summary.empty() ? "" : ": " + summary) + "\n" + timingDetails(run, run.furtherFigures());
}

}  // namespace voxelscope
