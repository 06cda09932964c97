#include "core/normals/sweep/sweep.hpp"

#include "core/base/text.hpp"
#include "core/normals/sweep/motion_measure.hpp"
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
  if (sweep.voxels.size() > 1 && (row == 0 || row + 1 == sweep.voxels.size()) && sweep.voxels[row] > 0)
    further.emplace_back(row == 0 ? "a smaller voxel" : "a larger voxel");
  const auto sameMethodAt = [&](std::size_t other) {
    return other < sweep.reaches.size() &&
           sweep.tiles[other].settings.method == sweep.tiles[best].settings.method;
  };
  if (sameMethodAt(column - 1) != sameMethodAt(column + 1))
    further.push_back((sameMethodAt(column + 1) ? "a smaller " : "a larger ") + reach);
  return further.empty()
             ? ""
             : " The lowest is on the grid's rim, so " + joined(further, " or ") + " may do better.";
}

}  // namespace

const NormalsParameter& reachParameter(Method method) {
  return method == Method::Nearest ? kNeighboursParameter : kRadiusParameter;
}

std::vector<double> voxelsAround(const NormalsSettings& centre) {
  if (centre.voxel == 0) return {0};
  return around(centre.voxel, {0.5, 1, 1.5, 2.5, 4}, kVoxelParameter);
}

std::vector<double> reachesAround(const NormalsSettings& centre) {
  const NormalsParameter& parameter = reachParameter(centre.method);
  return around(centre.*parameter.member, {0.5, 0.75, 1, 1.5, 2.5, 4}, parameter);
}

void Sweep::plan(const NormalsSettings& base) {
  tidy(voxels, kVoxelParameter);
  tiles.clear();
  addMethod(base, std::exchange(reaches, {}));
}

void Sweep::addMethod(const NormalsSettings& base, std::vector<double> values) {
  const NormalsParameter& parameter = reachParameter(base.method);
  const bool varies = uses(base.method, parameter);
  if (varies) tidy(values, parameter);
  if (!varies) values = {0};
  for (std::size_t row = voxels.size(); row-- > 0;) {
    std::vector<SweepTile> added(values.size(), SweepTile{base});
    for (std::size_t i = 0; i < values.size(); ++i) {
      added[i].settings.voxel = voxels[row];
      if (varies) added[i].settings.*parameter.member = values[i];
    }
    tiles.insert(tiles.begin() + static_cast<std::ptrdiff_t>((row + 1) * reaches.size()), added.begin(),
                 added.end());
  }
  reaches.insert(reaches.end(), values.begin(), values.end());
}

std::vector<Method> Sweep::methods() const {
  std::vector<Method> all;
  for (const SweepTile& tile : tiles) {
    if (std::ranges::count(all, tile.settings.method) == 0) all.push_back(tile.settings.method);
  }
  return all;
}

std::string Sweep::columnLabel(std::size_t column) const {
  const Method method = tiles.at(column).settings.method;
  std::string key(infoOf(method).key);
  if (!uses(method, reachParameter(method))) return key;
  return (methods().size() > 1 ? key + " " : "") + reachParameter(method).format(reaches.at(column), unit);
}

std::string Sweep::definition() const {
  return std::string(measureText(measure)) + (basis.empty() ? "" : " " + basis) +
         (isOfProgram() ? " Each time is that of the whole process, with its files." : "");
}

std::string Sweep::errorText(double error) const {
  if (std::isnan(error)) return "–";
  if (measuresAngles()) return formatDegrees(error);
  return unit == "m" && error < 1 ? formatNumber(1000 * error) + " mm" : formatNumber(error) + " " + unit;
}

void planAround(Sweep& sweep, NormalsSettings base, const std::vector<Method>& methods,
                const std::function<std::vector<double>(const NormalsParameter&)>& reachesOf) {
  if (sweep.voxels.empty()) sweep.voxels = voxelsAround(base);
  for (const Method method : methods) {
    base.method = method;
    std::vector<double> reaches = reachesOf(reachParameter(method));
    if (reaches.empty()) reaches = reachesAround(base);
    if (sweep.tiles.empty()) {
      sweep.reaches = reaches;
      sweep.plan(base);
    } else {
      sweep.addMethod(base, reaches);
    }
  }
}

void runSweep(Sweep& sweep, const Input& input, const NormalsBackend& backend, int threads,
              const Repetition& repetition, const Task& task, const std::function<void()>& onTile) {
  sweep.inputs = input.cloud->sourceNames();
  sweep.unit = input.unit();
  const FrameRange frames = sweep.import.frames;
  if (!input.cloud->sources.empty())
    std::tie(sweep.import, sweep.place) =
        std::pair(input.cloud->sources[0].import, input.cloud->sources[0].place);
  if (sweep.place) sweep.import.frames = frames;
  sweep.filter = input.filter;
  std::optional<MotionMeasure> ofPairs;
  std::optional<ErrorMeasure> ofOne;
  if (takesPairs(sweep.measure)) {
    sweep.basis = ofPairs.emplace(input, sweep.measure, frames, task).basis();
  } else {
    sweep.warnings = ofOne.emplace(input, sweep.measure, sweep.measureFile, task).warnings();
  }
  NormalsHarness whole(backend, threads);
  NormalsHarness others(backend, threads);
  const Task quiet{task.stop, {}};
  for (std::size_t i = 0; i < sweep.tiles.size(); ++i) {
    if (sweep.tiles[i].done) continue;
    task.report("Sweeping", static_cast<double>(i) / static_cast<double>(sweep.tiles.size()));
    SweepTile& tile = sweep.tiles[i];
    tile.refusal = refusalOf([&] {
      const NormalsSettings settings = settingsToRun(tile.settings, input.survey.spacing);
      const NormalsResultPtr result = whole.compute({input.cloud, settings}, quiet).result;
      tile.voxels = result->voxels.size();
      tile.validNormals = result->counts.validNormals;
      tile.totalMs = timeTotal(whole, settings, repetition, quiet);
      const auto fit = [&](const CloudPtr& cloud) {
        return cloud == input.cloud ? result : others.compute({cloud, settings}, quiet).result;
      };
      if (ofPairs) tile.score = ofPairs->score(fit, quiet);
      if (ofOne) tile.score = ofOne->score(*fit(ofOne->cloud()));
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
  const auto errorOf = [&](std::size_t i) { return sweep.tiles[i].score.mean; };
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
  warnings.insert(warnings.end(), sweep.warnings.begin(), sweep.warnings.end());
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
  const std::size_t chosen = *std::ranges::find_if(
      front, [&](std::size_t i) { return sweep.tiles[i].score.mean <= kNearlyLowest * best.score.mean; });
  const SweepTile& tile = sweep.tiles[chosen];
  std::string reason = joined(settingPhrases(tile.settings, sweep.unit), ", ") + ": ";
  reason[0] = 'V';
  if (&tile == &best) {
    reason += fmt::format("its error of {} is the lowest, and no faster setting comes within 5%.",
                          sweep.errorText(tile.score.mean));
  } else {
    reason +=
        fmt::format("its error of {} is within 5% of the lowest ({}, in {}), and it is the fastest such.",
                    sweep.errorText(tile.score.mean), sweep.errorText(best.score.mean),
                    formatDuration(best.totalMs.median));
  }
  reason += fmt::format(" It takes {} and gives {} of the voxels a normal.",
                        formatDuration(tile.totalMs.median), percent(tile.validShare()));
  return Suggestion{chosen, reason + rimNote(sweep, front.back())};
}

}  // namespace voxelscope
