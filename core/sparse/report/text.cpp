#include "core/sparse/report/text.hpp"

#include "core/base/text.hpp"
#include "core/report/common_text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

std::string bookTime(const SparseStep& step, const LayerTimes& times) {
  if (times.book) return formatDuration(times.book->median);
  return step.type == LayerType::Relu ? "" : fmt::format("layer {}'s", step.book + 1);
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

std::string flagsOf(const SparseReport& report, std::size_t layer) {
  const LayerFacts& facts = report.facts->at(layer);
  std::vector<std::string> flags;
  if (facts.grows())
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
    table.push_back({fmt::format("{} {}", i + 1, keyOf(step.type)), shapeOf(step.out, step.outChannels),
                     formatCount(facts.sites), formatShare(facts.occupancy),
                     step.type == LayerType::Relu ? "" : formatCount(facts.pairs),
                     step.weights ? formatLarge(facts.multiplyAdds) : "",
                     step.weights ? formatLarge(step.denseMultiplyAdds()) : "", formatBytes(facts.bytes),
                     timed ? bookTime(step, run->layerTimes[i]) : "",
                     timed ? formatDuration(run->layerTimes[i].compute.median) : "", flagsOf(report, i)});
  }
  return table;
}

Table differenceTable(const SparseReport& report) {
  Table table{{"layer", "matched", "only in A", "only in B", "not finite", "largest", "mean", "relative"}};
  for (std::size_t i = 0; i < report.layers(); ++i) {
    if (const SparseDifference* d = report.difference(i))
      table.push_back({fmt::format("{} {}", i + 1, keyOf(report.job.steps[i].type)), formatCount(d->matched),
                       formatCount(d->onlyInA), formatCount(d->onlyInB), formatCount(d->nonFiniteMismatches),
                       formatError(d->largest), formatError(d->mean), formatError(d->relative)});
  }
  return table;
}

std::string differenceText(const SparseReport& report) {
  const std::optional<std::size_t> layer = report.comparedLayer();
  if (!layer) return {};
  const SparseDifference& d = *report.difference(*layer);
  std::string text = fmt::format("After {}, {} and {} ", layerName(*layer, report.job.steps[*layer].type),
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
  std::string text = labelledLine("Input", fmt::format("{}: {}; loaded in {}", input.name(), inputText(input),
                                                       formatDuration(input.loadMs)));
  if (!input.given())
    text += labelledLine(
        "Grid", fmt::format("voxels of {} over {}; made in {}, which is in no total",
                            voxelText(report.request.grid.voxel), rangeText(report.request.grid.range),
                            formatDuration(report.voxels.ms)));
  text += labelledLine("Sites", voxelsText(report)) + machineLines(report.machine);
  text += "\nBy layer, with the times of " + report.label(0) + ":\n" + plainText(layerTable(report));
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (report.timings(side) != nullptr) text += sideBlock(report, side);
  }
  if (report.comparedLayer())
    text += "\n" + plainText(differenceTable(report)) + printable(differenceText(report)) + "\n";
  text += linesOf(speedupSentences(report));
  if (report.sweep)
    text += "\n" + report.sweep->method() + "\n" + plainText(sweepTable(*report.sweep)) +
            report.sweep->verdict() + "\n";
  return text;
}

}  // namespace voxelscope
