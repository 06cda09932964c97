#include "core/normals/report/data_tables.hpp"

#include "core/base/text.hpp"
#include "core/normals/report/tables.hpp"
#include "core/report/page.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

using std::to_string;

Table contextTable(const NormalsReport& report) {
  const Cloud& cloud = *report.input.cloud;
  Table table{{"what", "value"}};
  for (const CloudSource& source : cloud.sources) table.push_back({"input", source.name});
  table.insert(table.end(),
               {{"points", to_string(cloud.points.size())},
                {"finite points", to_string(cloud.finitePoints + cloud.leftOut.total())},
                {"withheld points", to_string(cloud.leftOut.withheld)},
                {"points with no return", to_string(cloud.leftOut.noReturn)},
                {"filtered points", to_string(cloud.leftOut.filtered)},
                {"unit", cloud.coordinates.unit ? std::string(report.input.unit()) : "not stated"},
                {"measured on", report.machine.summary()},
                {"software", softwareText(report)}});
  if (const auto facing = report.facing()) table.push_back({"normals face", facing->text()});
  if (!report.input.filter.empty()) table.push_back({"filter", report.input.filter.text()});
  if (report.comparison)
    table.insert(table.end(),
                 {{"matching", matchingText(report)}, {"accuracy", accuracySentence(*report.comparison)}});
  for (const std::string& warning : report.warnings()) table.push_back({"warning", warning});
  return table;
}

Table sidesTable(const NormalsReport& report) {
  Table table{{"side", "source", "settings", "ran on", "voxels", "with a normal", "unstable"}};
  for (std::size_t i = 0; i < report.sides.size(); ++i) {
    const NormalsRun* run = report.run(i);
    if (run == nullptr) continue;
    const NormalsResult& result = *run->result;
    table.push_back({sideLetter(i), run->backend, settingsText(report, i), processorOf(*run),
                     to_string(result.voxels.size()), to_string(result.counts.validNormals),
                     to_string(result.counts.unstable)});
  }
  return table;
}

Table timesTable(const NormalsReport& report) {
  Table table{{"side", "source", "figure", "median_ms", "min_ms", "p95_ms", "spread", "runs"}};
  addTimes(table, report);
  return table;
}

Table anglesTable(const Comparison& comparison) {
  Table table{{"group", "voxels", "mean_deg", "median_deg", "p95_deg", "p99_deg", "max_deg"}};
  for (const auto& [name, s] : angleGroups(comparison)) {
    table.push_back({name, to_string(s.count), plainNumber(s.mean), plainNumber(s.median), plainNumber(s.p95),
                     plainNumber(s.p99), plainNumber(s.max)});
  }
  return table;
}

Table countsTable(const Comparison& comparison) {
  Table table{
      {"matched", "only in A", "only in B", "without a normal", "sign flips"},
      {to_string(comparison.matched), to_string(comparison.onlyInA), to_string(comparison.onlyInB.size()),
       to_string(comparison.invalid), to_string(comparison.signFlips)}};
  if (!comparison.comparesNeighbours) return table;
  table[0].insert(table[0].end(), {"tied pairs", "neighbours differ"});
  table[1].insert(table[1].end(), {comparison.countsTies ? to_string(comparison.tiePairs) : "",
                                   to_string(comparison.neighboursDiffer)});
  return table;
}

Table historyTable(const std::vector<ReportPtr>& history) {
  Table table{
      {"input", "A", "B", "mean_deg", "p95_deg", "max_deg", "a_total_ms", "b_total_ms", "measured on"}};
  for (const ReportPtr& report : history) {
    const Statistics angles = report->comparison ? report->comparison->all : summarise({});
    table.push_back({report->input.cloud->name(), sideText(*report, 0), sideText(*report, 1),
                     plainNumber(angles.mean), plainNumber(angles.p95), plainNumber(angles.max),
                     plainNumber(report->totalMs(0)), plainNumber(report->totalMs(1)),
                     report->machine.summary()});
  }
  return table;
}

}  // namespace

Table sweepTable(const Sweep& sweep) {
  const NormalsParameter& reach = reachParameter(sweep.tiles.at(0).settings.method);
  const std::vector<std::size_t> front = paretoFront(sweep);
  const auto suggestion = suggest(sweep);
  Table table{{"voxel", std::string(reach.key), "voxels", "valid_normals", "valid_share", sweep.errorKey(),
               "covered", sweep.timeKey(), "pareto", "suggested", "backend", "measure", "declined", "method",
               sweep.rmsKey()}};
  if (sweep.methods().size() > 1) table[0][1] = "radius_or_k";
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    const SweepTile& tile = sweep.tiles[i];
    if (!tile.done) continue;
    auto& row = table.emplace_back(std::vector{formatNumber(tile.settings.voxel, 12),
                                               formatNumber(sweep.reaches[i % sweep.reaches.size()], 12)});
    if (tile.hasResult()) {
      row.insert(
          row.end(),
          {to_string(tile.voxels), to_string(tile.validNormals), plainNumber(tile.validShare()),
           plainNumber(tile.score.mean), plainNumber(tile.score.covered), plainNumber(tile.totalMs.median),
           to_string(std::ranges::count(front, i)), suggestion && suggestion->tile == i ? "1" : "0"});
    }
    row.resize(table[0].size() - 5);
    row.insert(row.end(), {sweep.backend, sweep.measureName(), tile.refusal,
                           std::string(infoOf(tile.settings.method).key), plainNumber(tile.score.rms)});
  }
  return table;
}

Table scalingTable(const Scaling& scaling) {
  Table table{{"points"}};
  for (const std::size_t size : scaling.sizes) table.push_back({to_string(size)});
  for (const ScalingSeries& series : scaling.series) {
    table[0].push_back(series.backend + "_total_ms");
    for (std::size_t i = 0; i < scaling.sizes.size(); ++i)
      table[i + 1].push_back(i < series.totalMs.size() ? plainNumber(series.totalMs[i]) : "");
  }
  return table;
}

std::vector<TitledTable> studyTables(const Study& study) {
  const NormalsReport& report = *study.report;
  std::vector<TitledTable> tables{{"Input and machine", contextTable(report)}, {"Sides", sidesTable(report)}};
  if (report.comparison) {
    tables.push_back({"Angle between A and B, ignoring sign", anglesTable(*report.comparison)});
    tables.push_back({"Voxels compared", countsTable(*report.comparison)});
  }
  tables.push_back({"Times", timesTable(report)});
  if (study.sweep)
    tables.push_back(
        {"Sweep of " + joined(study.sweep->inputs, ", ") + ", on " + study.sweep->machine.summary(),
         sweepTable(*study.sweep)});
  if (study.scaling) {
    tables.push_back({"Time against size of " + joined(study.scaling->inputs, ", ") + " at " +
                          joined(settingPhrases(study.scaling->settings, study.scaling->unit), ", ") +
                          ", on " + study.scaling->machine.summary(),
                      scalingTable(*study.scaling)});
  }
  if (study.sequence) std::ranges::copy(sequenceTables(*study.sequence), std::back_inserter(tables));
  tables.push_back({"History", historyTable(study.history)});
  std::erase_if(tables, [](const TitledTable& table) { return table.rows.size() < 2; });
  return tables;
}

}  // namespace voxelscope
