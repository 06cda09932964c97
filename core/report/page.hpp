#pragma once

#include "core/report/common_text.hpp"
#include "core/report/table.hpp"
#include "core/timing/machine.hpp"
#include "core/timing/statistics.hpp"

namespace voxelscope {

/// What a saved report says, for any workspace.
struct Page {
  std::string title;
  std::vector<std::string> findings;
  std::string figureDescription;
  std::vector<TitledTable> tables;
  std::vector<std::string> commands;
  /// Goes below the figure as it is, unescaped.
  std::string detailsHtml = {};
};

/// Rows of a table of what and value.
void addProvenance(Table& table, const Machine& machine, const std::vector<std::string>& warnings);

/// A row for each figure, under a heading that an empty table gets first.
void addTimes(Table& table, const std::string& side, const std::string& source,
              const std::vector<std::pair<std::string, Statistics>>& figures);

/// Adds the rows of every side that has been timed.
template <class Report>
void addTimes(Table& table, const Report& report) {
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (report.timings(side) == nullptr) continue;
    const auto& run = *report.run(side);
    addTimes(table, sideLetter(side), run.backend, timedFigures(*report.timings(side)));
    addTimes(table, sideLetter(side), run.backend, run.furtherFigures());
  }
}

/// Ends the findings with the ratios of A's and B's times.
template <class Report>
void addSpeedups(Page& page, const Report& report) {
  for (const std::string& sentence : speedupSentences(report)) page.findings.push_back(sentence);
}

/// Escapes the text.
std::string htmlElement(std::string_view tag, std::string_view text);

/// It needs no other file and no network. `figurePng` may be empty.
std::string htmlText(const Page& page, std::string_view figurePng);

/// For use before long work. Throws UsageError unless `path` ends in .html, .md or .csv, and Error if it
/// cannot be written.
void checkDocumentPath(const std::string& path);

/// The page, or its tables alone, by the extension. On failure an existing file stays as it was.
void savePage(const Page& page, const std::string& path, std::string_view figurePng = {});

}  // namespace voxelscope
