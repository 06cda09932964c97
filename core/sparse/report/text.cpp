#include "core/sparse/report/text.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"
#include "core/sparse/report/training_text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

std::string bookTime(const SparseStep& step, const LayerTimes& times) {
  if (times.book) return formatDuration(times.book->median);
  return !hasTaps(step.type) ? "" : fmt::format("layer {}'s", step.book + 1);
}

std::string computeTime(const SparseReport& report, std::size_t layer) {
  const Statistics& ms = report.run(0)->layerTimes[layer].compute;
  return ms.count > 0 ? formatDuration(ms.median) : fmt::format("in layer {}", report.foldedInto(layer) + 1);
}

std::string aloneText(const SparseReport& report, std::size_t layer) {
  const std::optional<double> error = report.diagnosis.value().alone[layer];
  if (!error) return {};
  return std::isfinite(*error) ? formatError(*error) : "differs";
}

}  // namespace

std::string inputText(const SparseInput& input) {
  if (input.given()) return formatCount(input.sites->size(), "site");
  std::size_t points = 0;
  for (const CloudPtr& frame : input.frames) points += frame->points.size();
  return formatCount(points, "point") +
         (input.frames.size() > 1 ? " in " + formatCount(input.frames.size(), "frame") : "") +
         formatNote(*input.frames.at(0));
}

std::string voxelsText(const SparseReport& report) {
  const Voxelised& voxels = report.voxels;
  std::string text =
      formatCount(voxels.tensor->size(), "site") + " in " + zyxText(voxels.tensor->space.shape);
  if (report.input->given()) return text;
  LeftOutPoints leftOut;
  for (const CloudPtr& frame : report.input->frames) leftOut.add(frame->leftOut);
  std::vector<std::string> counts = leftOutPhrases(leftOut);
  if (voxels.nonFinite > 0) counts.insert(counts.begin(), formatCount(voxels.nonFinite) + " not finite");
  counts.insert(counts.begin(), formatCount(voxels.outOfRange, "point") + " out of range");
  if (voxels.overPointCap > 0) counts.push_back(formatCount(voxels.overPointCap) + " over a voxel's cap");
  if (voxels.droppedVoxels > 0)
    counts.push_back(formatCount(voxels.overVoxelCap) + " in " + formatCount(voxels.droppedVoxels, "voxel") +
                     " over the frame's cap");
  return text + "; " + joined(counts, ", ");
}

std::string netSummary(const SparseReport& report) {
  const SparseTensor& last = *report.tensorAfter(report.layers());
  return fmt::format("{} → {} → {} of {}", formatCount(report.voxels.tensor->size(), "site"),
                     formatCount(report.layers(), "layer"), formatCount(last.size(), "site"),
                     formatCount(last.channels(), "channel"));
}

std::string formatLarge(double count) {
  for (const char* unit : {"", " k", " M", " G", " T"}) {
    if (count < 999.5) return formatNumber(count) + unit;
    count /= 1000;
  }
  return formatNumber(count) + " P";
}

std::string formatError(double error) {
  return fmt::format("{:.2g}", error);
}

std::string layerLabel(const SparseReport& report, std::size_t layer) {
  const SparseStep& step = report.job.steps[layer];
  return fmt::format("{} {}{}{}", layer + 1, keyOf(step.type), step.name.empty() ? "" : " ",
                     printable(step.name));
}

std::string effectiveRangeText(const SparseReport& report) {
  const VoxelGrid& grid = report.request.grid;
  if (report.input->given() || grid.effectiveRange().max == grid.range.max) return {};
  return "The voxel does not divide the range, so the grid ends at " + voxelText(grid.effectiveRange().max) +
         ".";
}

std::vector<std::string> diagnosisSentences(const SparseReport& report) {
  const std::optional<std::size_t> first = report.firstBadLayer();
  if (!first) return {};
  std::vector<std::string> sentences{"The sides first differ at " + report.job.nameOf(*first + 1) + "."};
  if (report.diagnosis)
    std::ranges::transform(report.diagnosis->causes, std::back_inserter(sentences), &MismatchCause::evidence);
  return sentences;
}

std::string flagsOf(const SparseReport& report, std::size_t layer) {
  const LayerFacts& facts = report.facts->at(layer);
  std::vector<std::string> flags;
  if (facts.grows)
    flags.push_back(
        fmt::format("grows {:.2f}×", static_cast<double>(facts.sites) / static_cast<double>(facts.inSites)));
  if (report.overBudget(layer)) flags.emplace_back("over budget");
  return joined(flags, ", ");
}

Table layerTable(const SparseReport& report) {
  const SparseTensor& input = *report.voxels.tensor;
  const auto shapeOf = [](const SiteSpace& space, std::size_t channels) {
    return fmt::format("{}, {}", zyxText(space.shape, "×"), channels);
  };
  Table table{{"layer", "z×y×x, C", "sites", "occupied", "pairs", "mul-adds", "dense", "memory", "rule book",
               "compute", "flags"},
              {"input", shapeOf(input.space, input.channels()), formatCount(input.size()),
               formatShare(static_cast<double>(input.size()) / input.space.cells()), "", "", "",
               formatBytes(input.size() * (sizeof(Site) + input.channels() * sizeof(float))), "", "", ""}};
  const SparseRun* run = report.run(0);
  const bool timed = !run->layerTimes.empty();
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const SparseStep& step = report.job.steps[i];
    const LayerFacts& facts = report.facts->at(i);
    table.push_back({layerLabel(report, i), shapeOf(step.out, step.outChannels), formatCount(facts.sites),
                     formatShare(facts.occupancy), hasTaps(step.type) ? formatCount(facts.pairs) : "",
                     step.weights ? formatLarge(facts.multiplyAdds) : "",
                     step.weights ? formatLarge(step.denseMultiplyAdds()) : "", formatBytes(facts.bytes),
                     timed ? bookTime(step, run->layerTimes[i]) : "", timed ? computeTime(report, i) : "",
                     flagsOf(report, i)});
  }
  return table;
}

Table differenceTable(const SparseReport& report) {
  Table table{{"layer", "matched", "only in A", "only in B", "not finite", "largest", "mean", "relative"}};
  const bool ranAlone = report.diagnosis && !report.diagnosis->alone.empty();
  if (ranAlone) table[0].emplace_back("run alone");
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const SparseDifference* d = report.difference(i);
    if (d == nullptr) continue;
    table.push_back({layerLabel(report, i), formatCount(d->matched), formatCount(d->onlyInA),
                     formatCount(d->onlyInB), formatCount(d->nonFiniteMismatches), formatError(d->largest),
                     formatError(d->mean), formatError(d->relative)});
    if (ranAlone) table.back().push_back(aloneText(report, i));
  }
  return table;
}

std::string differenceText(const SparseReport& report) {
  const std::optional<std::size_t> layer = report.comparedLayer();
  if (!layer) return {};
  const SparseDifference& d = *report.difference(*layer);
  std::string text = fmt::format("After {}, {} and {} ", layerName(*layer, report.job.steps[*layer]),
                                 report.label(0), report.label(1));
  text += d.sameSites()
              ? "have the same " + formatCount(d.matched, "site")
              : fmt::format("share {}, with {} only in A and {} only in B", formatCount(d.matched, "site"),
                            formatCount(d.onlyInA), formatCount(d.onlyInB));
  if (d.nonFiniteMismatches > 0)
    text += ", with " + formatCount(d.nonFiniteMismatches, "value") + " not finite on one side";
  if (d.largest == 0)
    return text + (d.matched > 0 && d.nonFiniteMismatches == 0 ? ", and equal values." : ".");
  return text + fmt::format(", and differ by at most {}: a relative {} of B's largest value.",
                            formatError(d.largest), formatError(d.relative));
}

Table sweepTable(const OccupancySweep& sweep) {
  Table table{{"occupancy", "rule book", sweep.backend, sweep.rival}};
  for (const OccupancySweep::Point& p : sweep.points)
    table.push_back({formatShare(p.occupancy), formatDuration(p.book), formatDuration(p.sparse),
                     formatDuration(p.dense)});
  return table;
}

std::string sparseText(const SparseReport& report) {
  const SparseInput& input = *report.input;
  const std::vector<std::string> causes = diagnosisSentences(report);
  std::string text = (causes.empty() ? "" : linesOf(causes) + "\n") +
                     labelledLine("Input", fmt::format("{}: {}; loaded in {}", input.name(), inputText(input),
                                                       formatDuration(input.loadMs)));
  if (!input.given())
    text += labelledLine(
        "Grid", fmt::format("voxels of {} over {}; made in {}, which is not in the total",
                            voxelText(report.request.grid.voxel), rangeText(report.request.grid.range),
                            formatDuration(report.voxels.ms)));
  if (const std::string range = effectiveRangeText(report); !range.empty()) text += labelledLine("", range);
  text += labelledLine("Sites", voxelsText(report));
  if (report.checkpoint)
    text += labelledLine(
        "Weights",
        fmt::format("{} of {}, in {}'s layout", formatCount(report.checkpoint->entries.size(), "tensor"),
                    report.request.net.checkpoint, choiceOf(report.job.layout).label));
  text += machineLines(report.machine);
  text += "\nBy layer, with the times of " + report.label(0) + ":\n" + plainText(layerTable(report));
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (report.timings(side) != nullptr) text += sideBlock(report, side);
  }
  if (report.comparedLayer())
    text += "\n" + plainText(differenceTable(report)) + printable(differenceText(report)) + "\n";
  text += linesOf(speedupSentences(report));
  if (report.backward(0) != nullptr)
    text += "\nBackward, on " + report.label(0) + ":\n" + plainText(backwardTable(report)) +
            linesOf(backwardSentences(report));
  if (report.sweep)
    text += "\n" + report.sweep->method() + "\n" + plainText(sweepTable(*report.sweep)) +
            report.sweep->verdict() + "\n";
  return text;
}

}  // namespace voxelscope
