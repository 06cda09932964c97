#include "core/bev/report/report.hpp"

#include "core/base/text.hpp"
#include "core/bev/explain/explain.hpp"
#include "core/bev/map_file.hpp"
#include "core/bev/pillar.hpp"
#include "core/bev/placing.hpp"
#include "core/cloud/survey.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/report/common_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace voxelscope {
namespace {

std::vector<MapChannel> pillarChannels() {
  return {{"height", " m"}, {"intensity"}, {"density", "/m²"}, {"slope", "°", kNoSlope}};
}

std::vector<MapChannel> cameraChannels(const BevFrame& frame) {
  const BevJob& job = frame.job;
  const bool builtIn = frame.sources.features.empty() && frame.sources.backbone.empty();
  std::vector<MapChannel> channels;
  for (std::uint32_t level = 0; level < job.levels(); ++level) {
    for (std::uint32_t i = 0; i < job.shape().channels; ++i) {
      std::string name = builtIn ? filterBankChannelName(i) : "";
      if (job.levels() > 1)
        name += fmt::format("{}at z = {:.4g} m", builtIn ? " " : "", job.settings.heights[level]);
      channels.push_back({name});
    }
  }
  return channels;
}

std::string adviceOnEmptyMap(const BevJob& job) {
  if (job.settings.method != BevMethod::Lidar) return "Check the range, the height limits and the poses.";
  const Cloud& sweep = *job.rig->sweep;
  const Box<double> bulk = surveyCloud(sweep).bulk;
  const double below = sweep.origin.z - job.settings.centre.z;
  return fmt::format("Check the range and the height limits: most points have z from {} to {} m.",
                     formatNumber(bulk.min.z + below, 4), formatNumber(bulk.max.z + below, 4));
}

}  // namespace

NamedStatistics BevRun::furtherFigures() const {
  NamedStatistics figures;
  if (poolMs) figures.emplace_back("pool alone, channel-last", *poolMs);
  if (tableMs) figures.emplace_back("lookup table, built once", *tableMs);
  return figures;
}

BevReport BevReport::blank(Machine machine, BevInput input, BevRequest request, TensorFiles files) {
  std::vector<std::string> names{request.sources.features, request.sources.backbone, request.sources.weights,
                                 request.sides[0],         request.sides[1],         request.fuseWith};
  names.insert(names.end(), request.boxes.begin(), request.boxes.end());
  files.keepOnly(names);
  BevFrame frame{{placedRig(nudgedRig(input.rig, request.nudges), request.settings), request.settings}};
  if (input.rig->cameras.empty() && input.rig->sweep) frame.job.settings.centre = input.rig->sweep->origin;
  BevReport report{
      {std::move(machine)}, std::move(input), std::move(request), std::move(frame), std::move(files)};
  for (const std::string& name : report.request.sides) report.add(Side::named(name));
  return report;
}

bool BevReport::computed() const {
  return std::ranges::any_of(sides, &Side::isBackend, &BevOutcome::side);
}

BevMapPtr BevReport::map(std::size_t side) const {
  if (side == 0 && fused) return fused;
  return run(side) != nullptr ? run(side)->map : nullptr;
}

std::vector<MapChannel> BevReport::channels(std::size_t side) const {
  if (run(side) == nullptr) return {};
  std::vector<MapChannel> all;
  if (!sides[side].side.isFile())
    all = frame.job.settings.method == BevMethod::Lidar ? pillarChannels() : cameraChannels(frame);
  all.resize(run(side)->map->channels());
  if (side == 0 && fused && request.fuseWith == kFuseLidar)
    std::ranges::copy(pillarChannels(), std::back_inserter(all));
  all.resize(map(side)->channels());
  return all;
}

BevJob BevReport::job(std::size_t side) const {
  BevJob given = frame.job;
  if (side != 1 || !request.undoesNudgesForB()) return given;
  given.rig = placedRig(input.rig, given.settings, stretchOf(*given.rig, given.settings));
  if (frame.weightsAreSweeps()) given.weights = std::make_shared<const Tensor>(depthWeightsFromSweep(given));
  return given;
}

std::string BevReport::label(std::size_t side) const {
  return sides.at(side).side.shortName() +
         (side == 1 && request.undoesNudgesForB() ? " without the nudges" : "");
}

void BevReport::fuse() {
  if (run(0) == nullptr || !stacked) return;
  fusionRefusal =
      refusalOf([&] { fused = std::make_shared<const BevMap>(voxelscope::fuse(*run(0)->map, *stacked)); });
  if (!fusionRefusal.empty()) fusionRefusal = request.fuseWith + ": " + fusionRefusal;
}

void BevReport::compare() {
  if (run(0) == nullptr || run(1) == nullptr) return;
  // A file with the fused map's channels is held against that.
  const BevMap& a = fused && fused->channels() == run(1)->map->channels() ? *fused : *run(0)->map;
  comparisonRefusal = refusalOf([&] {
    BevDifference found = compareMaps(a, *run(1)->map);
    if (sides[0].side.isFile() != sides[1].side.isFile()) excuseBorders(found, frame.job);
    difference = std::make_shared<const BevDifference>(std::move(found));
  });
  if (const BevGrid& b = run(1)->map->grid;
      a.grid.rows != a.grid.columns && a.grid.rows == b.columns && a.grid.columns == b.rows)
    comparisonRefusal += ". One looks transposed: change Axes (--axes)";
  if (!comparisonRefusal.empty())
    comparisonRefusal = sides[sides[1].side.isFile() ? 1 : 0].side.name + ": " + comparisonRefusal;
}

void BevReport::diagnose(const Task& task) {
  if (!difference) return;
  const std::size_t ours = sides[0].side.isFile() && sides[1].side.isBackend() ? 1 : 0;
  if (difference->agrees()) {
    diagnosis.emplace();
  } else if (request.undoesNudgesForB()) {
    diagnosis = MismatchCauses{{"nudges", "Side B uses the rig without the nudges."}};
  } else if (run(0)->map->channels() == run(1)->map->channels()) {
    diagnosis = explainMaps(*run(ours)->map, *run(1 - ours)->map,
                            sides[ours].side.isBackend() ? &frame.job : nullptr, nudged(), task);
  } else {
    diagnosis = explainMaps(*fused, *run(1)->map, nullptr, nudged(), task);
  }
}

std::vector<BevReport::Link> BevReport::chain() const {
  std::vector<Link> links;
  if (frame.backboneRunner.empty() && !head) return links;
  for (const auto& [name, ms] : frame.preparation)
    links.push_back({name, name == kBackboneStage ? frame.backboneRunner : "CPU", ms});
  if (const Timings* pooling = timings(0))
    links.push_back({"pooling", run(0)->backend + ", " + processorText(run(0)->threads), pooling->total});
  if (head) links.push_back({"head", head->runner, head->ms});
  return links;
}

std::vector<std::string> BevReport::refusals() const {
  std::vector<std::string> all = Sides::refusals();
  for (const std::string& refusal : {fusionRefusal, comparisonRefusal}) {
    if (!refusal.empty()) all.push_back(refusal + ".");
  }
  for (const std::string& refusal : otherRefusals) all.push_back(refusal + ".");
  return all;
}

std::vector<std::string> BevReport::warnings() const {
  std::vector<std::string> all = frame.warnings;
  std::ranges::copy(refusals(), std::back_inserter(all));
  if (run(0) == nullptr) return all;
  const BevMap& map = *run(0)->map;
  if (!sides[0].side.isFile() && map.filledCells() == 0)
    all.push_back("Nothing lands in the grid. " + adviceOnEmptyMap(frame.job));
  if (fused && isMapFile(request.fuseWith))
    all.push_back(request.fuseWith + " has no scale, so it is taken to span the same range.");
  const auto nonFinite =
      std::ranges::count_if(map.features.values, [](float value) { return !std::isfinite(value); });
  if (nonFinite > 0)
    all.push_back(
        "The map holds NaN or infinity, which came from its input: " + formatCount(nonFinite, "value") + ".");
  if (frame.job.settings.method != BevMethod::Lidar || sides[0].side.isFile()) return all;
  const std::size_t points = frame.job.rig->sweep->points.size();
  const std::size_t used = std::accumulate(map.counts.begin(), map.counts.end(), std::size_t{0});
  if (used < points / 2)
    all.push_back(fmt::format("Only {} of {} lie within the range and the height limits.", formatCount(used),
                              formatCount(points, "point")));
  return all;
}

void saveMap(const BevReport& report, const std::string& path) {
  if (!report.map(0) || !report.fusionRefusal.empty())
    throw Error(path + ": there is no map to save. " + report.inputRefusal + joined(report.refusals(), " "));
  checkNpyPath(path);
  saveNpy(inAxes(report.map(0)->features, report.request.settings.axes), path);
}

void saveCounts(const BevReport& report, const std::string& path) {
  if (report.run(0) == nullptr || report.sides[0].side.isFile())
    throw Error(path + ": side A has no counts to save");
  checkNpyPath(path);
  const BevMap& map = *report.run(0)->map;
  saveNpy(inAxes({{map.features.shape[1], map.features.shape[2]}, {map.counts.begin(), map.counts.end()}},
                 report.request.settings.axes),
          path);
}

void saveHeadOutputs(const BevReport& report, const std::string& path) {
  if (!report.head) throw Error(path + ": no head has run");
  checkNpzPath(path);
  NamedTensors outputs;
  for (const auto& [name, tensor] : report.head->outputs) outputs.emplace_back(name, tensor);
  saveNpz(outputs, path);
}

}  // namespace voxelscope
