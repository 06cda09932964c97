#include "core/report/common_text.hpp"

#include "core/base/text.hpp"
#include "core/samples/samples.hpp"

#include <fmt/core.h>

namespace voxelscope {

std::string labelledLine(std::string_view label, const std::string& value) {
  return fmt::format("{:<11}{}\n", label, printable(value));
}

std::string machineLines(const Machine& machine) {
  return labelledLine("Machine", machine.summary()) +
         (machine.gpu.usable() ? "" : labelledLine("", "No GPU: " + machine.gpu.unavailable));
}

std::string sideLetter(std::size_t side) {
  return side < 2 ? std::string(1, "AB"[side]) : "";
}

NamedStatistics timedFigures(const Timings& timings) {
  NamedStatistics figures{{"total, host to host", timings.total}};
  if (timings.fit) figures.emplace_back("fit, without orienting", *timings.fit);
  if (const auto& gpu = timings.gpu) {
    figures.insert(figures.end(),
                   {{timings.fit ? "fit, pageable memory" : "total, pageable memory", gpu->pageable},
                    {"device, no transfers", gpu->device},
                    {"the two copies alone", gpu->copies}});
  }
  for (const StageStatistics& stage : timings.stages) figures.emplace_back("stage: " + stage.name, stage.ms);
  return figures;
}

Table figuresTable(const NamedStatistics& figures) {
  Table table{{"", "median", "min", "P95", "spread", "runs"}};
  for (const auto& [label, ms] : figures) {
    table.push_back({label, formatDuration(ms.median), formatDuration(ms.min), formatDuration(ms.p95),
                     ms.count > 1 ? fmt::format("{:.1f}%", 100 * ms.spread()) : "–", formatCount(ms.count)});
  }

  return table;
}

std::string timingDetails(const RunRecord& run, const NamedStatistics& further) {
  if (!run.timings) return {};
  const Timings& timings = *run.timings;
  NamedStatistics figures = timedFigures(timings);
  figures.insert(figures.end(), further.begin(), further.end());
  std::string text = plainText(figuresTable(figures));
  if (const auto& gpu = timings.gpu) {
    text +=
        fmt::format("  Method: {}. The total uses {}.\n  The stages are a separate pass with {}.\n",
                    gpu->route, transferName(gpu->transfer),
                    transferName(gpu->transfer == Transfer::Mapped ? Transfer::PinnedCopies : gpu->transfer));
  }
  text += fmt::format("  The first call, not counted above, took {}.\n", formatDuration(run.firstCallMs));
  if (run.memoryBytes == 0) return text;
  return text + fmt::format("  Its buffers take {} of {} memory.\n", formatBytes(run.memoryBytes),
                            timings.gpu ? "GPU" : "host");
}

std::string linesOf(const std::vector<std::string>& sentences, std::string_view indent) {
  std::string text;
  for (const std::string& sentence : sentences) text += fmt::format("{}{}\n", indent, sentence);
  return text;
}

std::string processorText(int threads) {
  return threads == 0 ? "GPU" : formatCount(threads, "thread");
}

Table bandwidthTable(const std::vector<Bandwidth>& rows) {
  Table table{{"", "achieved", "large plain copy", "share"}};
  for (const Bandwidth& row : rows) {
    const bool known = row.ceiling > 0;
    table.push_back({row.what, formatNumber(row.achieved()) + " GB/s",
                     known ? formatNumber(row.ceiling) + " GB/s" : "not measured",
                     known ? formatShare(row.achieved() / row.ceiling) : "–"});
  }
  return table;
}

std::vector<std::string> leftOutPhrases(const LeftOutPoints& points) {
  std::vector<std::string> phrases;
  if (points.withheld > 0) phrases.push_back(formatCount(points.withheld) + " withheld");
  if (points.noReturn > 0) phrases.push_back(formatCount(points.noReturn) + " with no return");
  if (points.filtered > 0) phrases.push_back(formatCount(points.filtered) + " filtered");
  return phrases;
}

std::string formatNote(const Cloud& cloud) {
  return cloud.sources.empty() || isSampleName(cloud.sources[0].name) ? ""
                                                                      : " (" + cloud.sources[0].format + ")";
}

}  // namespace voxelscope
