#include "core/report/document.hpp"

#include "core/base/text.hpp"
#include "core/display/error_histogram.hpp"
#include "core/inspect/inspection.hpp"
#include "core/io/atomic_file.hpp"
#include "core/report/command.hpp"
#include "core/report/data_tables.hpp"
#include "core/report/tables.hpp"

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

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      bits |= std::uint32_t{static_cast<std::uint8_t>(group[i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escapeHtml(text));
}

std::string histogramSvg(const Comparison& comparison) {
  constexpr double kLeft = 70;
  constexpr double kWidth = 620;
  constexpr double kBottom = 150;
  constexpr double kHeight = 140;
  const Histogram histogram = errorHistogram(comparison, errorScale(comparison, true));
  std::string svg = R"(<svg viewBox="0 0 720 172" role="img" aria-label="Histogram of the angles">)";
  for (std::size_t count = 1; count <= histogram.tallest(); count *= 10) {
    const double y = kBottom - kHeight * histogram.heightOf(count);
    svg += fmt::format(
        R"(<path d="M{} {:.1f}h{}" stroke="#d9dde3"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
        kLeft, y, kWidth, kLeft - 6, y + 4, count == 1 ? "1 voxel" : formatCount(count));
  }
  const auto bins = static_cast<double>(histogram.counts.size());
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const double position = static_cast<double>(bin) / bins;
    const double height = kHeight * histogram.heightOf(histogram.counts[bin]);
    const Colour colour = colourAt(histogram.scale.map, position + 0.5 / bins);
    svg += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#{:02x}{:02x}{:02x}"/>)",
        kLeft + kWidth * position, kBottom - height, kWidth / bins - 1, height, colour.r, colour.g, colour.b);
  }
  for (const Tick& tick : histogram.scale.ticks())
    svg += fmt::format(R"(<text x="{:.1f}" y="166" text-anchor="middle">{}</text>)",
                       kLeft + kWidth * tick.position, escapeHtml(tick.label));
  return svg + "</svg>\n";
}

Table worstTable(const NormalsReport& report) {
  Table table{{"angle_deg", "x", "y", "z", "cause"}};
  for (const std::uint32_t voxel : worstVoxels(*report.comparison, 5)) {
    const Inspection found = inspect(report, voxel);
    const Vec3d at = found.a.position;
    table.push_back({plainNumber(found.angle), fmt::format("{:.4f}", at.x), fmt::format("{:.4f}", at.y),
                     fmt::format("{:.4f}", at.z), found.verdict.title + ". " + found.verdict.sentence});
  }
  return table;
}

std::vector<std::string> findings(const Study& study) {
  const NormalsReport& report = *study.report;
  std::vector<std::string> sentences;
  if (report.comparison)
    sentences.push_back(comparisonHeadline(report) + " " + joined(comparisonCounts(*report.comparison), " "));
  for (const Speedup& speedup : speedups(report)) sentences.push_back(speedup.sentence());
  if (const auto suggestion = study.sweep ? suggest(*study.sweep) : std::nullopt)
    sentences.push_back("Suggested by the sweep. " + suggestion->reason + " " +
                        std::string(measureText(study.sweep->measure)));
  if (study.scaling) sentences.push_back(scalingVerdict(*study.scaling));
  return sentences;
}

bool endsIn(const std::string& path, std::string_view extension) {
  return lowerCase(path).ends_with(extension);
}

}  // namespace

std::string htmlReport(const Study& study, std::string_view figurePng) {
  const NormalsReport& report = *study.report;
  const std::string title = "Normals of " + report.input.cloud->name();
  std::string html =
      fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}<style>{}</style>\n{}",
                  element("title", title), kStyle, element("h1", title));
  for (const std::string& sentence : findings(study)) html += element("p", sentence);
  if (!figurePng.empty())
    html +=
        R"(<img alt="The raw cloud, the voxels and the angle between the sides" src="data:image/png;base64,)" +
        base64(figurePng) + "\">\n";
  if (report.comparison && report.comparison->all.count > 0) {
    html += element("h2", "Voxels by angle, on log axes") + histogramSvg(*report.comparison);
    html += element("h2", "The largest angles") + htmlText(worstTable(report));
  }
  for (const TitledTable& table : studyTables(study))
    html += element("h2", table.title) + htmlText(table.rows);
  html += element("h2", "Method") + element("p", kTimingMethod) + element("pre", commandFor(report));
  if (study.sweep) html += element("pre", commandFor(*study.sweep));
  return html + "</html>\n";
}

void checkDocumentPath(const std::string& path) {
  if (!endsIn(path, ".html") && !endsIn(path, ".md") && !endsIn(path, ".csv"))
    throw UsageError(path + ": a report is saved as .html, and its tables as .md or .csv");
  const AtomicFile trial(path);
}

void saveDocument(const Study& study, const std::string& path, std::string_view figurePng) {
  checkDocumentPath(path);
  AtomicFile file(path);
  if (endsIn(path, ".html")) {
    file.write(htmlReport(study, figurePng));
  } else {
    file.write(endsIn(path, ".md") ? markdownText(studyTables(study)) : csvText(studyTables(study)));
  }
  file.commit();
}

}  // namespace voxelscope
