#include "core/normals/report/tables.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

std::string triple(Vec3d v) {
  return fmt::format("{:.10g}  {:.10g}  {:.10g}", v.x, v.y, v.z);
}

std::string settingsText(const NormalsSettings& settings, const Input& input) {
  return joined(settingPhrases(settings, input.unit()), ", ");
}

std::string percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

std::string sourceLines(const Input& input) {
  const Cloud& cloud = *input.cloud;
  std::string text;
  for (const CloudSource& source : cloud.sources)
    text += labelledLine(text.empty() ? "Input" : "", printable(source.name + " (" + source.format + ")"));
  if (const auto place = cloud.sources.size() == 1 ? cloud.sources[0].place : std::nullopt)
    text += labelledLine(
        "Frames", fmt::format("{}, of which this is frame {}", formatCount(place->frames), place->frame));
  text += labelledLine(
      "Points",
      fmt::format("{}, of which {} finite; loaded in {}", formatCount(cloud.points.size()),
                  formatCount(cloud.finitePoints + cloud.leftOut.total()), formatDuration(input.loadMs)));
  for (const CloudSource& source : cloud.sources) {
    if (source.faces > 0) text += labelledLine("Faces", formatCount(source.faces));
  }
  if (cloud.leftOut.total() > 0)
    text += labelledLine("Left out", joined(leftOutPhrases(cloud.leftOut), ", "));
  if (!input.filter.empty()) text += labelledLine("Filter", input.filter.text());
  return text;
}

std::string unitText(const Coordinates& coordinates) {
  if (!coordinates.unit) return "not stated, so shown as metres";
  return std::string(infoOf(coordinates.unit).plural) +
         (coordinates.converts() ? "; results are saved in the file's own coordinates" : "");
}

std::string flipsSentence(const NormalsReport& report) {
  const Comparison& comparison = *report.comparison;
  const std::string flips = formatCount(comparison.signFlips, "sign flip");
  if (!comparison.followsPcl) return flips + ".";
  // Near zero it may have been a float32, whose last digits mean nothing.
  const Vec3d at = comparison.pclViewpoint;
  const int digits = length(at) < 1e4 ? 7 : 10;
  return fmt::format(
      "{}: {} follows PCL's rule, and faces the viewpoint ({:.{}g}, {:.{}g}, {:.{}g}), so {} the other way "
      "from {}'s.",
      flips, sideLetter(*comparison.followsPcl), at.x, digits, at.y, digits, at.z, digits,
      formatCount(comparison.oppositeSigns) +
          (comparison.oppositeSigns == 1 ? " normal faces" : " normals face"),
      sideLetter(1 - *comparison.followsPcl));
}

std::string runText(const NormalsReport& report, std::size_t side) {
  const NormalsResult& result = *report.run(side)->result;
  std::string summary =
      fmt::format("{} ({} unstable)", resultSummary(result), formatCount(result.counts.unstable));
  if (result.fitted()) summary += "\n  The normals face " + result.facing().text() + ".";
  if (const auto& times = report.run(side)->program) summary += "\n  Times: " + times->text() + ".";
  return sideBlock(report, side, summary);
}

}  // namespace

std::string settingsText(const NormalsReport& report, std::size_t side) {
  if (!report.has(side)) return {};
  std::vector<std::string> phrases = report.sides[side].side.phrases(report.input.unit());
  if (report.follower() == side) phrases.at(0) = "at " + sideLetter(1 - side) + "'s centroids";
  return joined(phrases, ", ");
}

std::string sideText(const NormalsReport& report, std::size_t side) {
  const std::string settings = settingsText(report, side);
  return report.has(side) ? report.sides[side].side.shortName() + (settings.empty() ? "" : ", ") + settings
                          : "";
}

std::string softwareText(const NormalsReport& report) {
  std::vector<std::string> parts{"Voxelscope " + report.machine.version, "PCL " + report.machine.pcl};
  for (const NormalsOutcome& outcome : report.sides) {
    const std::string library = outcome.run ? outcome.run->result->library : "";
    if (!library.empty() && std::ranges::count(parts, library) == 0) parts.push_back(library);
  }
  return joined(parts, ", ") + ", " + report.machine.compiler;
}

NamedStatistics angleGroups(const Comparison& comparison) {
  NamedStatistics groups{{"all", comparison.all}, {"stable", comparison.stable}};
  if (comparison.comparesNeighbours) groups.emplace_back("same neighbours", comparison.sameNeighbours);
  return groups;
}

std::string matchingText(const NormalsReport& report) {
  const Comparison& comparison = *report.comparison;
  if (comparison.matching == Matching::ByCell) return "by cell";
  if (comparison.matching == Matching::SameCentroids)
    return report.run(0)->result->settings.everyPoint ? "point by point" : "on the same centroids";
  return fmt::format("by nearest centroid within {} {}", formatNumber(comparison.reach, 2),
                     report.input.unit());
}

std::string comparisonHeadline(const NormalsReport& report) {
  const Statistics& angles = report.comparison->all;
  const std::string sides = fmt::format("A ({}) and B ({})", report.label(0), report.label(1));
  if (angles.count == 0) return sides + " have no pair of normals to compare.";
  return fmt::format("{} differ by {} on average, and {} at P95.", sides, formatDegrees(angles.mean),
                     formatDegrees(angles.p95));
}

std::string resultSummary(const NormalsResult& result) {
  if (result.source == NormalsSource::File)
    return fmt::format("{}, {} with a normal", formatCount(result.voxels.size(), "row"),
                       formatCount(result.counts.validNormals));
  if (result.settings.keepsPoints)
    return fmt::format(
        "{}, {} with a normal",
        formatCount(result.voxels.size(), result.settings.everyPoint ? "point" : "given centroid"),
        formatCount(result.counts.validNormals));
  return fmt::format("{} → {}, {} with a normal{}", formatCount(result.points.used, "point"),
                     formatCount(result.voxels.size(), "voxel"), formatCount(result.counts.validNormals),
                     result.tiles.empty() ? "" : ", in " + formatCount(result.tiles.size(), "tile"));
}

Table angleTable(const Comparison& comparison) {
  Table table{{"", "voxels", "mean", "median", "P95", "P99", "max"}};
  for (const auto& [label, s] : angleGroups(comparison)) {
    auto& row = table.emplace_back(std::vector<std::string>{label, formatCount(s.count)});
    for (const double degrees : {s.mean, s.median, s.p95, s.p99, s.max})
      row.push_back(s.count > 0 ? formatDegrees(degrees) : "–");
  }
  return table;
}

std::string accuracySentence(const Comparison& comparison) {
  if (comparison.all.count == 0) return "No pair of normals was compared.";
  if (comparison.agrees())
    return fmt::format("The sides agree: they differ by rounding, with an RMS of {}.",
                       formatDegrees(comparison.rmsDegrees));
  const auto& shares = comparison.sharesWithin;
  return fmt::format("RMS {}; {} within {}°, {} within {}° and {} within {}°; {} face the other way.",
                     formatDegrees(comparison.rmsDegrees), percent(shares[0]), kWithinDegrees[0],
                     percent(shares[1]), kWithinDegrees[1], percent(shares[2]), kWithinDegrees[2],
                     percent(comparison.wrongWayShare()));
}

std::vector<std::string> comparisonCounts(const NormalsReport& report) {
  const Comparison& comparison = *report.comparison;
  const std::string oneSide =
      comparison.invalidOnOneSide > 0
          ? fmt::format(" ({} on one side only)", formatCount(comparison.invalidOnOneSide))
          : "";
  const std::string apart =
      comparison.matching == Matching::Nearest && comparison.matched > 0
          ? fmt::format(" ({:.2g} {} on average)", comparison.meanDistance, report.input.unit())
          : "";
  std::vector sentences{
      accuracySentence(comparison),
      fmt::format("{} matched {}{}, {} unmatched, {} without a normal{}.", formatCount(comparison.matched),
                  matchingText(report), apart, formatCount(comparison.unmatched()),
                  formatCount(comparison.invalid), oneSide),
      flipsSentence(report)};
  if (comparison.unseen > 0)
    sentences[1] +=
        fmt::format(" Of those, the other frame has no normal near {}.", formatCount(comparison.unseen));
  if (comparison.comparesNeighbours) {
    sentences.push_back(fmt::format(
        "{} differ for {}.",
        comparison.countsTies ? formatCount(comparison.tiePairs, "tied pair") + "; neighbours" : "Neighbours",
        formatCount(comparison.neighboursDiffer, "voxel")));
  }
  return sentences;
}

std::string processorOf(const NormalsRun& run) {
  if (!run.result->fitted()) return {};
  return processorText(run.threads);
}

std::string infoText(const Input& input) {
  const Cloud& cloud = *input.cloud;
  std::string text = sourceLines(input);
  if (cloud.rows > 1)
    text += labelledLine("Organized", fmt::format("{} x {}", cloud.points.size() / cloud.rows, cloud.rows));
  if (const Box<double>& bounds = cloud.fileBounds(); !bounds.empty())
    text += labelledLine("Minimum", triple(bounds.min)) + labelledLine("Maximum", triple(bounds.max));
  text += labelledLine("Unit", unitText(cloud.coordinates));
  if (!(cloud.origin == Vec3d{}))
    text += labelledLine("Origin", triple(cloud.origin) + " (taken off while computing, put back on saving)");
  std::vector<std::string> fields{"x y z"};
  if (!cloud.colours.empty()) fields.emplace_back("colour");
  for (const Field& field : cloud.fields) fields.push_back(printable(field.name));
  text += labelledLine("Viewpoint", triple(cloud.viewpoint));
  constexpr std::size_t kMostListed = 8;
  for (std::size_t i = 0; cloud.scans.size() > 1 && i < std::min(kMostListed, cloud.scans.size()); ++i) {
    const Scan& scan = cloud.scans[i];
    text += labelledLine(fmt::format("Scan {}", i + 1),
                         formatCount(scan.count, "point") +
                             (scan.clue == SensorClue::None ? "" : ", from " + triple(scan.sensor)));
  }
  if (cloud.scans.size() > kMostListed)
    text += labelledLine("", "and " + formatCount(cloud.scans.size() - kMostListed, "more scan"));
  text += labelledLine("Fields", joined(fields, ", "));
  if (input.survey.spacing > 0) {
    text += labelledLine("Spacing",
                         fmt::format("about {} {}", formatNumber(input.survey.spacing, 2), input.unit())) +
            labelledLine("Suggested", settingsText(suggestSettings(input), input));
  }
  return text;
}

std::string normalsText(const NormalsReport& report) {
  std::string text;
  if (const std::vector<std::string> causes = report.diagnosisSentences(); !causes.empty())
    text = "Why A and B differ:\n" + linesOf(causes, "  ") + "\n";
  text += sourceLines(report.input);
  for (std::size_t side = 0; side < report.sides.size(); ++side)
    text += labelledLine("Side " + sideLetter(side), sideText(report, side));
  text += machineLines(report.machine) + labelledLine("Software", softwareText(report));
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    if (report.run(side) != nullptr) text += runText(report, side);
  }
  if (!report.comparison) return text;

  text +=
      "\nAngle between the normals of A and B, ignoring sign:\n" + plainText(angleTable(*report.comparison));
  return text + linesOf(comparisonCounts(report), "  ") + "\n" + linesOf(speedupSentences(report));
}

std::string sweepText(const Input& input, const Sweep& sweep) {
  std::vector<std::string> methods;
  for (const Method method : sweep.methods()) methods.emplace_back(infoOf(method).key);
  const std::vector<std::size_t> front = paretoFront(sweep);
  const auto suggestion = suggest(sweep);
  Table table{{"voxel",
               methods.size() > 1 || methods[0] == "auto" ? "method" : (methods[0] == "knn" ? "k" : "radius"),
               "voxels", "with a normal", "error", "RMS", "points judged",
               sweep.isOfProgram() ? "process" : "total", ""}};
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    const SweepTile& tile = sweep.tiles[i];
    auto& row = table.emplace_back(std::vector{kVoxelParameter.format(tile.settings.voxel, sweep.unit),
                                               sweep.columnLabel(i % sweep.reaches.size())});
    if (!tile.hasResult()) {
      row.emplace_back("declined");
      continue;
    }
    const char* mark =
        suggestion && suggestion->tile == i ? "suggested" : (std::ranges::count(front, i) > 0 ? "front" : "");
    row.insert(row.end(), {formatCount(tile.voxels), percent(tile.validShare()),
                           sweep.errorText(tile.score.mean), sweep.errorText(tile.score.rms),
                           percent(tile.score.covered), formatDuration(tile.totalMs.median), mark});
  }
  return fmt::format(
      "{}{}{}\n{}\n{}\n{}No other setting beats one on the front in both error and time.\n\n{}\n",
      sourceLines(input),
      labelledLine("Backend", fmt::format("{}, method {}", sweep.backend, joined(methods, ", "))),
      machineLines(sweep.machine), plainText(table), printable(sweep.definition()),
      sweep.isOfProgram() ? "" : "Total is the median from host input to host result, without orienting. ",
      suggestion ? suggestion->reason : std::string(kNothingToJudge));
}

std::string scalingText(const Input& input, const Scaling& scaling) {
  Table table{{"points"}};
  for (const std::size_t size : scaling.sizes) table.push_back({formatCount(size)});
  std::string stops;
  for (const ScalingSeries& series : scaling.series) {
    table[0].push_back(series.backend);
    for (std::size_t i = 0; i < scaling.sizes.size(); ++i)
      table[i + 1].push_back(i < series.totalMs.size() ? formatDuration(series.totalMs[i]) : "–");
    if (!series.stopped.empty()) stops += series.backend + " stopped: " + series.stopped + ".\n";
  }
  return fmt::format(
      "{}{}{}\nMedian time from host input to host result, without orienting, for parts of the cloud around "
      "its middle:\n{}\n{}{}\n",
      sourceLines(input), labelledLine("Settings", settingsText(scaling.settings, input)),
      machineLines(scaling.machine), plainText(table), stops, scalingVerdict(scaling));
}

}  // namespace voxelscope
