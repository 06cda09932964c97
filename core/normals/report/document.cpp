#include "core/normals/report/document.hpp"

#include "core/base/text.hpp"
#include "core/normals/display/error_histogram.hpp"
#include "core/normals/inspect/inspection.hpp"
#include "core/normals/report/command.hpp"
#include "core/normals/report/data_tables.hpp"
#include "core/normals/report/tables.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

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
  std::vector<std::string> sentences = report.diagnosisSentences();
  if (report.comparison)
    sentences.push_back(comparisonHeadline(report) + " " + joined(comparisonCounts(report), " "));
  if (const NormalsRun* a = report.run(0); a != nullptr)
    sentences.push_back(sideText(report, 0) + ": " + resultSummary(*a->result) + ".");
  for (const NormalsOutcome& outcome : report.sides) {
    if (outcome.run && outcome.run->program)
      sentences.push_back(outcome.side.shortName() + ": " + outcome.run->program->text() + ".");
  }
  for (const Speedup& speedup : speedups(report)) sentences.push_back(speedup.sentence());
  if (const auto suggestion = study.sweep ? suggest(*study.sweep) : std::nullopt)
    sentences.push_back("Suggested by the sweep" +
                        (study.sweep->inputs == report.input.cloud->sourceNames()
                             ? ""
                             : " of " + nameOfFiles(study.sweep->inputs)) +
                        ". " + suggestion->reason + " " + study.sweep->definition());
  if (study.scaling) sentences.push_back(scalingVerdict(*study.scaling));
  return sentences;
}

}  // namespace

Page pageOf(const Study& study) {
  const NormalsReport& report = *study.report;
  Page page{"Normals of " + report.input.cloud->name(),
            findings(study),
            "The raw cloud, the voxels and the angle between the sides",
            studyTables(study),
            {commandFor(report)}};
  if (study.sweep) page.commands.push_back(commandFor(*study.sweep));
  if (report.comparison && report.comparison->all.count > 0)
    page.detailsHtml = htmlElement("h2", "Voxels by angle, on log axes") + histogramSvg(*report.comparison) +
                       htmlElement("h2", "The largest angles") + htmlText(worstTable(report));
  return page;
}

}  // namespace voxelscope
