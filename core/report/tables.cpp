#include "core/report/tables.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

std::size_t displayWidth(const std::string& text) {
  return static_cast<std::size_t>(
      std::count_if(text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xc0U) != 0x80; }));
}

std::string line(std::string_view label, const std::string& value) {
  return fmt::format("{:<11}{}\n", label, printable(value));
}

std::string triple(Vec3d v) {
  return fmt::format("{:.10g}  {:.10g}  {:.10g}", v.x, v.y, v.z);
}

std::string settingsText(const NormalsSettings& settings) {
  return fmt::format("voxel {} m, radius {} m", formatNumber(settings.voxel, 9),
                     formatNumber(settings.radius, 9));
}

std::string sourceLines(const Input& input) {
  const Cloud& cloud = *input.cloud;
  std::string text;
  for (const CloudSource& source : cloud.sources)
    text += line(text.empty() ? "Input" : "", fmt::format("{} ({})", source.name, source.format));
  return text +
         line("Points", fmt::format("{}, of which {} finite; loaded in {}", formatCount(cloud.points.size()),
                                    formatCount(cloud.finitePoints), formatDuration(input.loadMs)));
}

std::string runText(const NormalsRun& run) {
  const NormalsResult& result = *run.result;
  std::string text = fmt::format("\n{} ({}): {} ({} unstable)\n", run.backend, processorOf(run),
                                 resultSummary(result), formatCount(result.counts.unstable));
  return run.timings ? text + timingDetails(*run.timings, run.firstCallMs) : text;
}

}  // namespace

std::string resultSummary(const NormalsResult& result) {
  return fmt::format("{} → {}, {} with a normal", formatCount(result.points.used, "point"),
                     formatCount(result.voxels.size(), "voxel"), formatCount(result.counts.validNormals));
}

Table angleTable(const Comparison& comparison) {
  Table table{{"", "voxels", "mean", "median", "P95", "P99", "max"}};
  const auto addRow = [&](const char* label, const Statistics& s) {
    auto& row = table.emplace_back(std::vector<std::string>{label, formatCount(s.count)});
    for (const double degrees : {s.mean, s.median, s.p95, s.p99, s.max})
      row.push_back(s.count > 0 ? formatDegrees(degrees) : "–");
  };
  addRow("all", comparison.all);
  addRow("stable", comparison.stable);
  addRow("same neighbours", comparison.sameNeighbours);
  return table;
}

std::vector<std::string> comparisonCounts(const Comparison& comparison) {
  const std::string oneSide =
      comparison.invalidOnOneSide > 0
          ? fmt::format(" ({} on one side only)", formatCount(comparison.invalidOnOneSide))
          : "";
  return {fmt::format("{} matched, {} unmatched, {} without a normal{}.", formatCount(comparison.matched),
                      formatCount(comparison.unmatched()), formatCount(comparison.invalid), oneSide),
          formatCount(comparison.signFlips, "sign flip") + ".",
          fmt::format("{} on the radius; neighbours differ for {}.",
                      formatCount(comparison.tiePairs, "tied pair"),
                      formatCount(comparison.neighboursDiffer, "voxel"))};
}

std::string timingDetails(const Timings& timings, double firstCallMs) {
  Table table{{"", "median", "min", "P95", "spread", "runs"}};
  const auto addRow = [&](const std::string& label, const Statistics& ms) {
    table.push_back({label, formatDuration(ms.median), formatDuration(ms.min), formatDuration(ms.p95),
                     ms.count > 1 ? fmt::format("{:.1f}%", 100 * ms.spread()) : "–", formatCount(ms.count)});
  };
  addRow("total, host to host", timings.total);
  if (timings.gpu) {
    addRow("total, pageable memory", timings.gpu->pageable);
    addRow("device, no transfers", timings.gpu->device);
    addRow("the two copies alone", timings.gpu->copies);
  }
  for (const StageStatistics& stage : timings.stages) addRow("stage: " + stage.name, stage.ms);

  std::string text = plainText(table);
  if (const auto& gpu = timings.gpu) {
    text += fmt::format(
        "  Method: {}. The total uses {}.\n  The stages are a separate pass with pinned copies.\n",
        gpu->route, transferName(gpu->transfer));
  }
  return text + fmt::format("  The first call, not counted above, took {}.\n", formatDuration(firstCallMs));
}

std::string processorOf(const NormalsRun& run) {
  return run.threads == 0 ? "GPU" : formatCount(run.threads, "thread");
}

std::string plainText(const Table& table, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], displayWidth(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - displayWidth(row[i]), ' ');
      text += i == 0 ? row[i] + padding : fmt::format("  {}{}", padding, row[i]);
    }
    text += '\n';
  }
  return text;
}

std::string infoText(const Input& input) {
  const Cloud& cloud = *input.cloud;
  std::string text = sourceLines(input);
  if (cloud.rows > 1)
    text += line("Organized", fmt::format("{} x {}", cloud.points.size() / cloud.rows, cloud.rows));
  if (!cloud.bounds.empty())
    text += line("Minimum", triple(cloud.bounds.min)) + line("Maximum", triple(cloud.bounds.max));
  if (!(cloud.origin == Vec3d{}))
    text += line("Origin", triple(cloud.origin) + " (taken off while computing, put back on saving)");
  std::vector<std::string> fields{"x y z"};
  if (!cloud.colours.empty()) fields.emplace_back("colour");
  for (const Field& field : cloud.fields) fields.push_back(field.name);
  text += line("Viewpoint", triple(cloud.viewpoint)) + line("Fields", joined(fields, ", "));
  if (input.survey.spacing > 0) {
    text += line("Spacing", "about " + formatNumber(input.survey.spacing, 2) + " m") +
            line("Suggested", settingsText(suggestSettings(input.survey.spacing)));
  }
  return text;
}

std::string normalsText(const NormalsReport& report) {
  std::string text = sourceLines(report.input) + line("Settings", settingsText(report.settings)) +
                     line("Machine", report.machine.summary());
  if (!report.machine.gpu.usable()) text += line("", "No GPU: " + report.machine.gpu.unavailable);
  text += line("Software", fmt::format("Voxelscope {}, PCL {}, {}", report.machine.version,
                                       report.machine.pcl, report.machine.compiler));
  for (const NormalsRun& run : report.runs) text += runText(run);
  if (!report.comparison) return text;

  const NormalsRun& a = report.runs.at(0);
  const NormalsRun& b = report.runs.at(1);
  text += fmt::format("\nAngle between the normals of {} and {}, ignoring sign:\n", a.backend, b.backend) +
          plainText(angleTable(*report.comparison));
  for (const std::string& sentence : comparisonCounts(*report.comparison)) text += "  " + sentence + "\n";
  text += "\n";
  for (const Speedup& speedup : speedups(a, b)) text += speedup.sentence() + "\n";
  return text;
}

}  // namespace voxelscope
