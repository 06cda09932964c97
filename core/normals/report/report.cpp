#include "core/normals/report/report.hpp"

#include "core/base/text.hpp"
#include "core/normals/compare/pcl_rule.hpp"
#include "core/normals/explain/explain.hpp"
#include "core/normals/orient/orient.hpp"
#include "core/normals/report/advice.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

/// Another tool's normals may follow PCL's rule. That is no fault, unless the user asked for another rule.
void judgeByItsOwnRule(const NormalsReport& report, std::size_t side, Comparison& comparison,
                       const Task& task) {
  const Side::Kind kind = report.sides[side].side.kind;
  const NormalsSide& other = report.sides[1 - side].side;
  // Stored normals may be true ones, which face their sensor too. A few flips against those are ours.
  const bool foreign = kind == Side::Kind::File ||
                       (kind == Side::Kind::Stored && comparison.signFlips > comparison.all.count / 100);
  if (!foreign || other.settings.orientation != Orientation::automatic()) return;

  const NormalsResult& a = *report.run(0)->result;
  const NormalsResult& b = *report.run(1)->result;
  const NormalsResult& ofOther = side == 0 ? b : a;
  if (other.kind == Side::Kind::Backend) return allowForPclsRule(comparison, a, b, side, ofOther);
  if (other.kind != Side::Kind::File) return;
  // The other file may be one that Voxelscope saved. Only orienting it again can tell.
  NormalsResult expected = ofOther;
  if (const auto plan = planOrientation(*report.input.cloud, Orientation::automatic(), task))
    orientNormals(expected, *report.input.cloud, *plan, task);
  allowForPclsRule(comparison, a, b, side, expected);
}

}  // namespace

NormalsReport NormalsReport::blank(Machine machine, Input input, const std::vector<NormalsSide>& sides,
                                   bool sameCentroids) {
  NormalsReport report{{std::move(machine)}, std::move(input), sameCentroids};
  for (const NormalsSide& side : sides) report.add(side);
  return report;
}

std::optional<std::size_t> NormalsReport::follower() const {
  if (has(1) && sides[1].side.kind == Side::Kind::Previous) return 1;
  if (!sameCentroids || !has(1)) return std::nullopt;
  for (const std::size_t side : {1, 0}) {
    if (sides[side].side.kind != Side::Kind::File) return side;
  }
  return std::nullopt;
}

std::optional<AppliedRule> NormalsReport::facing() const {
  for (const std::size_t side : {0, 1}) {
    if (run(side) != nullptr && run(side)->result->fitted()) return run(side)->result->facing();
  }
  return std::nullopt;
}

std::string NormalsReport::label(std::size_t side) const {
  if (side > 1 || !has(1)) return sides.at(side).side.shortName();
  std::array pair{sides[0].side, sides[1].side};
  if (follower()) pair[1].settings.voxel = pair[0].settings.voxel;
  return labelAgainst(pair.at(side), pair.at(1 - side), input.unit());
}

void NormalsReport::compare(const Task& task) {
  if (run(0) == nullptr || run(1) == nullptr) return;
  const auto found = std::make_shared<Comparison>(compareNormals(*run(0)->result, *run(1)->result, task));
  for (const std::size_t side : {1, 0}) {
    if (found->signFlips > 0 && !found->followsPcl) judgeByItsOwnRule(*this, side, *found, task);
  }
  comparison = found;
}

void NormalsReport::diagnose(const Task& task) {
  if (!comparison) return;
  const auto isEstimate = [this](std::size_t side) {
    return sides[side].side.isBackend() || sides[side].side.kind == Side::Kind::File;
  };
  const std::size_t trusted = sides[0].side.isBackend() ? 0 : 1;
  if (!isEstimate(0) || !isEstimate(1)) return;
  if (comparison->agrees()) {
    diagnosis.emplace();
  } else if (sides[trusted].side.isBackend()) {
    const NormalsRun& other = *run(1 - trusted);
    diagnosis = explainDifference(*input.cloud, *run(trusted)->result,
                                  {trusted == 0 ? "B" : "A", *other.result, other.rows.get()}, task);
  } else {
    diagnosis = {{Explanation::Cause::Unexplained,
                  "Neither side is a backend, so nothing can be recomputed. Compare each with a backend on "
                  "the input."}};
  }
}

std::vector<std::string> NormalsReport::diagnosisSentences() const {
  std::vector<std::string> sentences;
  for (const Explanation& each : diagnosis.value_or(Explanations())) sentences.push_back(each.sentence());
  return sentences;
}

std::vector<std::string> NormalsReport::warnings() const {
  std::vector<std::string> all = input.cloud->warnings;
  const auto add = [&](const std::string& warning) {
    if (std::ranges::count(all, warning) == 0) all.push_back(warning);
  };
  const auto advice = run(0) != nullptr ? adviceOn(input, *run(0)->result) : std::nullopt;
  const std::vector<std::string> ofA = run(0) != nullptr ? resultWarnings(*run(0)->result, !advice) : all;
  std::ranges::for_each(ofA, add);
  if (advice) add(advice->sentence);
  for (const std::string& warning : run(1) != nullptr ? resultWarnings(*run(1)->result, !advice) : ofA) {
    if (std::ranges::count(ofA, warning) == 0) add("Side B: " + warning);
  }
  if (comparison && comparison->matched == 0 && comparison->unmatched() > 0)
    add("No voxel of A has a match in B. Are the two in the same frame and unit?");
  // The angles to a file that was made otherwise say little of its normals.
  for (const Explanation& each : diagnosis.value_or(Explanations())) {
    if (each.cause <= Explanation::Cause::VoxelSize &&
        !(sides[0].side.isBackend() && sides[1].side.isBackend()))
      add(each.sentence());
  }
  std::ranges::for_each(refusals(), add);
  return all;
}

std::vector<Speedup> speedups(const NormalsReport& report, std::size_t side) {
  std::vector<NamedTimings> pair;
  for (const std::size_t each : {side, std::size_t{1}}) {
    if (report.timings(each) == nullptr || report.run(each)->result->settings.isGivenCentroids()) return {};
    std::string name = report.label(each);
    if (const std::size_t comma = name.find(", "); comma != std::string::npos) name.replace(comma, 2, " at ");
    pair.push_back({name, *report.timings(each)});
  }
  return speedupsBetween(pair[0], pair[1]);
}

}  // namespace voxelscope
