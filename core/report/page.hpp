#pragma once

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
void addProvenance(Table& table, const Machine& machine, const std::vector<std::string>& warnings,
                   const std::vector<std::string>& refusals);

/// A row for each figure, under a heading that an empty table gets first.
void addTimes(Table& table, const std::string& side, const std::string& source,
              const std::vector<std::pair<std::string, Statistics>>& figures);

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
