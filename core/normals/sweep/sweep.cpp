#include "core/normals/sweep/sweep.hpp"

#include "core/base/text.hpp"
#include "core/normals/traits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

constexpr double kNearlyLowest = 1.05;

std::vector<double> around(double centre, std::initializer_list<double> factors, const Parameter& parameter) {
  std::vector<double> values;
  for (const double factor : factors) {
    const double value =
        factor == 1 ? centre : parseNumber(formatNumber(centre * factor, 2)).value_or(centre);
    values.push_back(std::clamp(parameter.steps == Parameter::Steps::Whole ? std::round(value) : value,
                                parameter.min, parameter.max));
  }
  return values;
}

void tidy(std::vector<double>& values, const Parameter& parameter) {
  for (const double value : values) parameter.validate(value);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.empty() || values.size() > Sweep::kMostValues)
    throw UsageError(fmt::format("a sweep takes 1 to {} values of the {}", Sweep::kMostValues,
                                 lowerCase(parameter.label)));
}

std::string percent(double share) {
  return formatNumber(100 * share) + "%";
}

/// A better setting may lie beyond a grid whose best is on its rim.
std::string rimNote(const Sweep& sweep, std::size_t best) {
  const std::size_t row = best / sweep.reaches.size();
  const std::size_t column = best % sweep.reaches.size();
  const std::string reach = sweep.tiles[best].settings.method == Method::Nearest ? "k" : "radius";
  std::vector<std::string> further;
  if (sweep.voxels.size() > 1 && (row == 0 || row + 1 == sweep.voxels.size()))
    further.emplace_back(row == 0 ? "a smaller voxel" : "a larger voxel");
  if (sweep.reaches.size() > 1 && (column == 0 || column + 1 == sweep.reaches.size()))
    further.push_back((column == 0 ? "a smaller " : "a larger ") + reach);
  return further.empty()
             ? ""
             : " The lowest is on the grid's rim, so " + joined(further, " or ") + " may do better.";
}

}  // namespace

const NormalsParameter& reachParameter(Method method) {
  return method == Method::Nearest ? kNeighboursParameter : kRadiusParameter;
}

std::vector<double> voxelsAround(const NormalsSettings& centre) {
  return around(centre.voxel, {0.25, 0.5, 1, 1.5, 2.5}, kVoxelParameter);
}

std::vector<double> reachesAround(const NormalsSettings& centre) {
  const NormalsParameter& parameter = reachParameter(centre.method);
  return around(centre.*parameter.member, {1.0 / 3, 0.5, 2.0 / 3, 1, 1.5, 2.5}, parameter);
}

void Sweep::plan(const NormalsSettings& base) {
  const NormalsParameter& parameter = reachParameter(base.method);
  tidy(voxels, kVoxelParameter);
  tidy(reaches, parameter);
  tiles.clear();
  for (const double voxel : voxels) {
    for (const double reach : reaches) {
      NormalsSettings& settings = tiles.emplace_back(SweepTile{base}).settings;
      settings.voxel = voxel;
      settings.*parameter.member = reach;
    }
  }
}

void runSweep(Sweep& sweep, const Input& input, const NormalsBackend& backend, int threads,
              const Repetition& repetition, const Task& task, const std::function<void()>& onTile) {
  sweep.inputs = input.cloud->sourceNames();
  sweep.unit = input.unit();
  if (!input.cloud->sources.empty()) sweep.import = input.cloud->sources[0].import;
  const ErrorMeasure measure(input.cloud, sweep.measure, input.survey.spacing, task);
  NormalsHarness whole(backend, threads);
  NormalsHarness half(backend, threads);
  const Task quiet{task.stop, {}};
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    if (sweep.tiles[i].done) continue;
    task.report("Sweeping", static_cast<double>(i) / static_cast<double>(sweep.tiles.size()));
    SweepTile& tile = sweep.tiles[i];
    tile.refusal = refusalOf([&] {
      const NormalsResultPtr result = whole.compute({input.cloud, tile.settings}, quiet).result;
      tile.voxels = result->voxels.size();
      tile.validNormals = result->counts.validNormals;
      tile.totalMs = timeTotal(whole, tile.settings, repetition, quiet);
      tile.score = measure.score(*(measure.cloud() == input.cloud
                                       ? result
                                       : half.compute({measure.cloud(), tile.settings}, quiet).result));
    });
    tile.done = true;
    onTile();
  }
}

std::vector<std::size_t> contenders(const Sweep& sweep) {
  double mostCovered = 0;
  for (const SweepTile& tile : sweep.tiles) mostCovered = std::max(mostCovered, tile.score.covered);
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    const SweepTile& tile = sweep.tiles[i];
    if (tile.hasResult() && tile.score.covered > 0 && tile.score.covered >= kLeastCoverage * mostCovered)
      indices.push_back(i);
  }
  return indices;
}

std::vector<std::size_t> paretoFront(const Sweep& sweep) {
  const auto errorOf = [&](std::size_t i) { return sweep.tiles[i].score.meanDegrees; };
  std::vector<std::size_t> byTime = contenders(sweep);
  std::ranges::sort(byTime, {},
                    [&](std::size_t i) { return std::pair(sweep.tiles[i].totalMs.median, errorOf(i)); });
  std::vector<std::size_t> front;
  for (const std::size_t i : byTime) {
    if (front.empty() || errorOf(i) < errorOf(front.back())) front.push_back(i);
  }
  return front;
}

std::vector<std::string> sweepWarnings(const Input& input, const Sweep& sweep) {
  std::vector<std::string> warnings = input.cloud->warnings;
  for (const SweepTile& tile : sweep.tiles) {
    const std::string sentence = sweep.backend + " did not run: " + tile.refusal + ".";
    if (!tile.refusal.empty() && std::ranges::count(warnings, sentence) == 0) warnings.push_back(sentence);
  }
  if (contenders(sweep).empty()) warnings.emplace_back(kNothingToJudge);
  return warnings;
}

std::optional<Suggestion> suggest(const Sweep& sweep) {
  const std::vector<std::size_t> front = paretoFront(sweep);
  if (front.empty()) return std::nullopt;
  const SweepTile& best = sweep.tiles[front.back()];
  const std::size_t chosen = *std::ranges::find_if(front, [&](std::size_t i) {
    return sweep.tiles[i].score.meanDegrees <= kNearlyLowest * best.score.meanDegrees;
  });
  const SweepTile& tile = sweep.tiles[chosen];
  std::string reason = joined(settingPhrases(tile.settings, sweep.unit), ", ") + ": ";
  reason[0] = 'V';
  if (&tile == &best) {
    reason += fmt::format("its error of {} is the lowest, and no faster setting comes within 5%.",
                          formatDegrees(tile.score.meanDegrees));
  } else {
    reason +=
        fmt::format("its error of {} is within 5% of the lowest ({}, in {}), and it is the fastest such.",
                    formatDegrees(tile.score.meanDegrees), formatDegrees(best.score.meanDegrees),
                    formatDuration(best.totalMs.median));
  }
  reason += fmt::format(" It takes {} and gives {} of the voxels a normal.",
                        formatDuration(tile.totalMs.median), percent(tile.validShare()));
  return Suggestion{chosen, reason + rimNote(sweep, front.back())};
}

}  // namespace voxelscope
