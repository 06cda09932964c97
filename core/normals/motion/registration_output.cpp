// The half of registration.hpp that puts a report into words and JSON.

#include "core/io/pose_values.hpp"
#include "core/normals/motion/registration.hpp"
#include "core/normals/parameters.hpp"
#include "core/report/common_text.hpp"
#include "core/report/json_parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace voxelscope {
namespace {

std::array<std::array<double, 4>, 4> rowsOf(const Pose& pose) {
  const auto row = [](Vec3d r, double t) { return std::array{r.x, r.y, r.z, t}; };
  return {row(pose.x, pose.translation.x), row(pose.y, pose.translation.y), row(pose.z, pose.translation.z),
          row({}, 1)};
}

std::string lengthText(const RegistrationReport& report, double value) {
  return std::isnan(value) ? "unknown" : formatNumber(value) + " " + std::string(report.source.unit());
}

/// At the source's origin, since a turn about a distant zero would pass for a long way.
double distanceOf(const RegistrationReport& report, const Pose& transform) {
  const Vec3d origin = report.source.cloud->origin;
  return length(transform(origin) - origin);
}

Pose fromOurs(const RegistrationReport& report, const Pose& other) {
  return other.inverse().after(report.found.transform);
}

Json otherJson(const RegistrationReport& report, const Pose& other) {
  return {{"transform", rowsOf(other)},
          {"difference", distanceOf(report, fromOurs(report, other))},
          {"difference_deg", degreesOf(fromOurs(report, other))}};
}

Json cloudJson(const Cloud& cloud, const NormalsResult& result) {
  Json json{{"name", cloud.sources.at(0).frameName()}};
  json.update(extentJson(cloud));
  json.update({{"voxels", result.voxels.size()}, {"stable_normals", result.counts.ok}});
  return json;
}

std::string cloudText(const Cloud& cloud, const NormalsResult& result) {
  return fmt::format("{}: {}, {}, {} with a stable normal", printable(cloud.sources.at(0).frameName()),
                     formatCount(cloud.points.size(), "point"), formatCount(result.voxels.size(), "voxel"),
                     formatCount(result.counts.ok));
}

}  // namespace

std::string looseText(const LooseMotion& motion) {
  constexpr double kOnAxis = 0.998;
  const auto [x, y, z] = motion.axis;
  const auto rounded = [](double part) { return std::round(100 * part) / 100 + 0.0; };
  std::string axis = fmt::format("({}, {}, {})", rounded(x), rounded(y), rounded(z));
  if (std::max({x, y, z}) > kOnAxis) axis = x > kOnAxis ? "x" : (y > kOnAxis ? "y" : "z");
  return (motion.turns ? "about " : "along ") + axis;
}

std::string motionText(const RegistrationReport& report, const Pose& transform) {
  return lengthText(report, distanceOf(report, transform)) + " and " + formatDegrees(degreesOf(transform));
}

std::vector<std::string> registrationSentences(const RegistrationReport& report) {
  const Registration& found = report.found;
  std::vector<std::string> all{
      fmt::format("The source moves by {}. The ICP {} {}.", motionText(report, found.transform),
                  found.converged ? "converged in" : "gave up after",
                  formatCount(found.iterations, "iteration")),
      fmt::format("{} of its voxels then lie within {} of the target's, at an RMS of {} from their planes. "
                  "Before, {} did, at {}.",
                  formatShare(report.after.paired), lengthText(report, found.lastReach),
                  lengthText(report, report.after.rmse), formatShare(report.before.paired),
                  lengthText(report, report.before.rmse))};
  if (found.converged && found.unconstrained.empty())
    all.emplace_back("The geometry constrains all six directions.");
  if (report.byPoses)
    all.push_back(fmt::format("The poses give {}, which is {} away. Poses: {}.",
                              motionText(report, *report.byPoses),
                              motionText(report, fromOurs(report, *report.byPoses)), report.posesSource));
  if (const auto& pcl = report.pcl)
    all.push_back(fmt::format(
        "PCL's ICP, on the same voxels and normals with a reach of {}, {} {}, {} away.",
        lengthText(report, pcl->reach), pcl->converged ? "converged in" : "gave up after",
        formatCount(pcl->iterations, "iteration"), motionText(report, fromOurs(report, pcl->transform))));
  return all;
}

std::string matrixText(const Pose& transform) {
  std::string text;
  // Twelve decimals keep a millimetre where coordinates run to millions.
  for (const auto& row : rowsOf(transform)) text += fmt::format("{:16.12f}\n", fmt::join(row, " "));
  return text;
}

std::string registrationText(const RegistrationReport& report) {
  NamedStatistics times{{"normals of both, on " + report.backend, report.normalsMs},
                        {"ICP, " + processorText(report.threads), report.icpMs}};
  if (report.pcl) times.emplace_back("PCL's ICP, 1 thread", report.pclMs);
  std::vector<std::string> sentences = registrationSentences(report);
  std::ranges::transform(sentences, sentences.begin(), printable);
  return labelledLine("Source", cloudText(*report.source.cloud, *report.sourceVoxels)) +
         labelledLine("Target", cloudText(*report.target, *report.targetVoxels)) +
         labelledLine("Settings", joined(settingPhrases(report.settings, report.source.unit()), ", ") +
                                      "; reach " + lengthText(report, report.found.firstReach) +
                                      " at first") +
         machineLines(report.machine) + "\nFrom the source to the target:\n" +
         matrixText(report.found.transform) + "\n" + linesOf(sentences) + "\n" +
         plainText(figuresTable(times)) +
         "  The normals are timed from host to host, without orienting. An ICP's time includes its search "
         "tree.\n";
}

std::string registrationJson(const RegistrationReport& report) {
  const Registration& found = report.found;
  Json json = headJson(report.machine, report.warnings());
  Json loose = Json::array();
  for (const LooseMotion& motion : found.unconstrained)
    loose.push_back(
        {{"motion", motion.turns ? "rotation" : "translation"}, {"axis", vectorJson(motion.axis)}});
  json.update({{"source", cloudJson(*report.source.cloud, *report.sourceVoxels)},
               {"target", cloudJson(*report.target, *report.targetVoxels)},
               {"parameters", parametersJson(kAllNormalsParameters, report.settings)},
               {"backend", report.backend},
               {"threads", report.threads},
               {"transform", rowsOf(found.transform)},
               {"converged", found.converged},
               {"iterations", found.iterations},
               {"rmse", report.after.rmse},
               {"paired", report.after.paired},
               {"before", {{"rmse", report.before.rmse}, {"paired", report.before.paired}}},
               {"first_reach", found.firstReach},
               {"last_reach", found.lastReach},
               {"unconstrained", loose},
               {"normals_ms", timesJson(report.normalsMs)},
               {"icp_ms", timesJson(report.icpMs)}});
  if (report.byPoses) json["poses"] = otherJson(report, *report.byPoses);
  if (const auto& pcl = report.pcl) {
    json["pcl"] = otherJson(report, pcl->transform);
    json["pcl"].update({{"converged", pcl->converged},
                        {"iterations", pcl->iterations},
                        {"reach", pcl->reach},
                        {"icp_ms", timesJson(report.pclMs)}});
  }
  return jsonText(json);
}

}  // namespace voxelscope
