#include "core/bev/report/text.hpp"

#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

namespace voxelscope {
namespace {

std::string inputText(const BevReport& report) {
  const BevJob& job = report.frame.job;
  std::string text;
  if (!report.input.empty())
    text += labelledLine("Rig", fmt::format("{}: {}; loaded in {}", job.rig->name, rigText(*job.rig),
                                            formatDuration(report.input.loadMs)));
  for (const Camera& camera : job.rig->cameras) {
    if (camera.offsetMs) text += labelledLine("Camera", camera.name + ", " + offsetText(*camera.offsetMs));
  }
  if (job.features)
    text += labelledLine("Features", shapeText(job.features->shape) + " from " + report.frame.featureSource);
  if (!report.frame.weightSource.empty())
    text += labelledLine("Weights", "from " + report.frame.weightSource);
  if (report.computed()) text += labelledLine("Method", settingsText(job.settings));
  if (const BevMapPtr map = report.map(0)) text += labelledLine("Grid", gridText(map->grid));
  for (const StageStatistics& stage : report.frame.preparation)
    text += labelledLine(
        "Before",
        fmt::format("{}: {} on {}, not in the total below", stage.name, formatDuration(stage.ms.median),
                    stage.name == kBackboneStage ? report.frame.backboneRunner : "the CPU"));
  return text + machineLines(report.machine);
}

std::string tiltText(Vec3d slope) {
  const double degrees = std::atan(length(slope)) * 180 / std::numbers::pi;
  return degrees < 0.005 ? "" : fmt::format(", tilted {:.2f}° with the ground", degrees);
}

}  // namespace

std::string rigText(const Rig& rig) {
  return formatCount(rig.cameras.size(), "camera") + ", " +
         (rig.sweep ? formatCount(rig.sweep->points.size(), "point") + formatNote(*rig.sweep) : "no sweep");
}

std::string offsetText(double ms) {
  return ms == 0 ? "at the sweep's time"
                 : fmt::format("{:.1f} ms {} the sweep", std::abs(ms), ms < 0 ? "before" : "after");
}

std::string settingsText(const BevSettings& settings) {
  std::string text(keyOf(settings.method));
  if (settings.convention != Convention::Own)
    text += " from " + std::string(kConventions.at(static_cast<std::size_t>(settings.convention)).label) +
            "'s rules";
  forEachParameter(kBevRuleParameters, [&](const auto& rule) {
    if (rule.appliesTo(settings) && settings.*rule.member != settingsOf(settings.convention).*rule.member)
      text += fmt::format(", {} {}", rule.flag.substr(2), rule.textIn(settings));
  });
  if (settings.lifts())
    text += fmt::format(", {} at {}", formatCount(settings.depthSamples().size(), "depth"),
                        depthsText(settings.depths));
  if (settings.method == BevMethod::FastBev)
    return text + fmt::format(", from cell {} {}", settings.centred ? "centres" : "corners",
                              settings.heights.empty()
                                  ? "on the ground"
                                  : fmt::format("at z = {:.6g} m{}", fmt::join(settings.heights, ", "),
                                                tiltText(settings.slope)));
  return text + fmt::format(", z from {} to {} m", settings.grid().zMin, settings.grid().zMax);
}

std::string gridText(const BevGrid& grid) {
  return fmt::format("{} x {} cells of {:.9g} m, from ({:.12g}, {:.12g}) m", grid.columns, grid.rows,
                     grid.cell, grid.xMin, grid.yMin);
}

std::string mapSummary(const BevMap& map) {
  return fmt::format("{}, {} of {} ({})", shapeText(map.features.shape), formatCount(map.filledCells()),
                     formatCount(map.grid.cells(), "cell"), filledText(map));
}

std::string filledText(const BevMap& map) {
  const auto share = [&](std::size_t cells, const char* what) {
    return fmt::format("{:.1f}% {}", 100.0 * static_cast<double>(cells) / map.grid.cells(), what);
  };
  const std::size_t nonZero = map.nonZeroCells();
  if (map.counts.empty()) return share(nonZero, "non-zero");
  // Samples of weight 0 fill a cell and leave nothing in it.
  const std::size_t filled = map.filledCells();
  return share(filled, "filled") + (10 * nonZero < 9 * filled ? ", " + share(nonZero, "non-zero") : "");
}

std::string differenceHeadline(const BevDifference& d) {
  if (d.differingCells == 0)
    return d.filledOnlyInA + d.filledOnlyInB == 0 ? "A and B are equal" : "A and B fill different cells";
  if (d.agrees()) return "A and B agree, but for rounding";
  return fmt::format("{} off, by up to {:.3g}",
                     formatCount(d.cellsThatAre(BevDifference::Verdict::Off), "cell"),
                     d.nonFiniteMismatches > 0 ? INFINITY : d.largest);
}

std::string differenceText(const BevDifference& d) {
  if (d.differingValues == 0 && d.filledOnlyInA + d.filledOnlyInB == 0)
    return fmt::format("A and B are equal in all {}.", formatCount(d.values, "value"));
  return agreementText(d) + fmt::format(
                                " They differ in {} of {}, in {}, by at most {:.3g} and {:.3g} on average. "
                                "Not finite on one side: "
                                "{}. Filled only in A: {}; only in B: {}.",
                                formatCount(d.differingValues), formatCount(d.values, "value"),
                                formatCount(d.differingCells, "cell"), d.largest, d.mean,
                                formatCount(d.nonFiniteMismatches), formatCount(d.filledOnlyInA),
                                formatCount(d.filledOnlyInB));
}

std::string agreementText(const BevDifference& d) {
  if (!d.agrees())
    return fmt::format("A and B differ by more than rounding in {} of the {} in use.",
                       formatCount(d.cellsThatAre(BevDifference::Verdict::Off)),
                       formatCount(d.usedCells, "cell"));
  const std::size_t onBorders = d.cellsThatAre(BevDifference::Verdict::OnBorder);
  return fmt::format("A and B agree: their difference, {:.2g} of A's size, is at the level of rounding.",
                     d.relative) +
         (onBorders > 0 ? " In " + formatCount(onBorders, "cell") +
                              " a sample lies on a border, where float32 may put it on either side."
                        : "");
}

std::vector<std::string> diagnosisSentences(const BevReport& report) {
  std::vector<std::string> sentences;
  for (const MismatchCause& cause : report.diagnosis.value_or(MismatchCauses()))
    sentences.push_back(cause.evidence);
  return sentences;
}

Table boxesTable(const BevReport& report) {
  Table table;
  for (const BoxSet& set : report.boxes) {
    if (table.empty())
      table.push_back({"file", "class", "score", "x", "y", "LiDAR points", "cells", "filled"});
    for (const ObjectBox& box : set.boxes)
      table.push_back({printable(Side::named(set.path).shortName()), printable(box.label),
                       box.score ? formatNumber(*box.score) : "–", formatNumber(box.pose.translation.x),
                       formatNumber(box.pose.translation.y), formatCount(box.points), formatCount(box.cells),
                       formatCount(box.filledCells)});
  }
  return table;
}

Table chainTable(const BevReport& report) {
  const std::vector<BevReport::Link> links = report.chain();
  if (links.empty()) return {};
  double total = 0;
  for (const BevReport::Link& link : links) total += link.ms.median;
  Table table{{"host to host", "ran on", "median", "share"}};
  for (const auto& [name, runner, ms] : links)
    table.push_back(
        {name, runner, formatDuration(ms.median), fmt::format("{:.0f}%", 100 * ms.median / total)});
  table.push_back({"their sum", "", formatDuration(total), ""});
  return table;
}

std::vector<std::string> alignmentSentences(const std::vector<Alignment>& alignments) {
  std::vector<std::string> sentences;
  std::ranges::transform(alignments, std::back_inserter(sentences), &Alignment::sentence);
  return sentences;
}

std::vector<std::string> soakText(const BevRun& run) {
  if (!run.soak) return {};
  const Statistics latency = summarise(run.soak->latenciesMs);
  const std::vector<std::size_t>& memory = run.soak->memoryBytes;
  return {fmt::format("Soak of {}: median {}, P95 {}, P99 {}, worst {}.", formatCount(latency.count, "frame"),
                      formatDuration(latency.median), formatDuration(latency.p95),
                      formatDuration(latency.p99), formatDuration(latency.max)),
          fmt::format("Memory in use {}: {} after the first, {} at most, {} after the last.",
                      run.threads == 0 ? "on the whole GPU" : "by this process", formatBytes(memory.front()),
                      formatBytes(std::ranges::max(memory)), formatBytes(memory.back()))};
}

std::string bevText(const BevReport& report) {
  const std::vector<std::string> causes = diagnosisSentences(report);
  std::string text =
      (causes.empty() ? "" : "Why A and B differ:\n" + linesOf(causes, "  ") + "\n") + inputText(report);
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (const BevRun* run = report.run(side))
      text += sideBlock(report, side, mapSummary(*run->map)) + linesOf(soakText(*run), "  ");
  }
  if (report.fused) text += "\nFused: " + shapeText(report.fused->features.shape) + ".\n";
  if (report.difference) text += "\n" + differenceText(*report.difference) + "\n";
  text += linesOf(speedupSentences(report));
  for (const Table& table : {chainTable(report), boxesTable(report)})
    text += table.empty() ? "" : "\n" + plainText(table);
  for (const auto& [name, tensor] : report.head ? report.head->outputs : std::vector<HeadRun::Output>())
    text += "The head gives " + printable(name) + " as " + shapeText(tensor->shape) + ".\n";
  return text + (report.alignments.empty() ? "" : "\n" + linesOf(alignmentSentences(report.alignments)));
}

}  // namespace voxelscope
