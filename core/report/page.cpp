#include "core/report/page.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/data_uri.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr std::string_view kStyle =
    "body{font:15px/1.5 system-ui,sans-serif;max-width:1100px;margin:2em auto;padding:0 1em;color:#1c1f24}"
    "h2{font-size:1.1em;margin:1.8em 0 .4em}img{max-width:100%}svg{max-width:720px;font-size:11px}"
    "table{border-collapse:collapse;display:block;overflow-x:auto}"
    "th,td{padding:.2em .7em;border-bottom:1px solid #d9dde3;text-align:left}"
    ".number{text-align:right;font-variant-numeric:tabular-nums}"
    "pre{background:#f2f4f7;padding:.7em;white-space:pre-wrap}";

constexpr std::string_view kTimingMethod =
    "Times are medians after warm-up. A total is wall clock from host input to host result; device time is "
    "GPU work "
    "alone. Spread is the interquartile range over the median. Reading files and first calls are in neither.";

}  // namespace

void addProvenance(Table& table, const Machine& machine, const std::vector<std::string>& warnings) {
  table.push_back({"measured on", machine.summary()});
  table.push_back({"software", "Voxelscope " + machine.version + ", " + machine.compiler});
  for (const std::string& warning : warnings) table.push_back({"warning", warning});
}

void addTimes(Table& table, const std::string& side, const std::string& source,
              const std::vector<std::pair<std::string, Statistics>>& figures) {
  if (table.empty())
    table.push_back({"side", "source", "figure", "median_ms", "min_ms", "p95_ms", "spread", "runs"});
  for (const auto& [name, ms] : figures)
    table.push_back({side, source, name, plainNumber(ms.median), plainNumber(ms.min), plainNumber(ms.p95),
                     plainNumber(ms.spread()), std::to_string(ms.count)});
}

std::string htmlElement(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escapeHtml(text));
}

std::string htmlText(const Page& page, std::string_view figurePng) {
  std::string html =
      fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}<style>{}</style>\n{}",
                  htmlElement("title", page.title), kStyle, htmlElement("h1", page.title));
  for (const std::string& sentence : page.findings) html += htmlElement("p", sentence);
  if (!figurePng.empty())
    html += fmt::format("<img alt=\"{}\" src=\"{}\">\n", escapeHtml(page.figureDescription),
                        pngDataUri(figurePng));
  html += page.detailsHtml;
  for (const TitledTable& table : page.tables) html += htmlElement("h2", table.title) + htmlText(table.rows);
  html += htmlElement("h2", "Method") + htmlElement("p", kTimingMethod);
  for (const std::string& command : page.commands) html += htmlElement("pre", command);
  return html + "</html>\n";
}

void checkDocumentPath(const std::string& path) {
  if (!hasExtension(path, ".html") && !hasExtension(path, ".md") && !hasExtension(path, ".csv"))
    throw UsageError(path + ": a report is saved as .html, and its tables as .md or .csv");
  const AtomicFile trial(path);
}

void savePage(const Page& page, const std::string& path, std::string_view figurePng) {
  checkDocumentPath(path);
  AtomicFile file(path);
  if (hasExtension(path, ".html")) {
    file.write(htmlText(page, figurePng));
  } else {
    file.write(hasExtension(path, ".md") ? markdownText(page.tables) : csvText(page.tables));
  }
  file.commit();
}

}  // namespace voxelscope
