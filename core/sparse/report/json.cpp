#include "core/sparse/report/json.hpp"

#include "core/report/json_parts.hpp"
#include "core/sparse/parameters.hpp"

namespace voxelscope {
namespace {

Json zyxJson(Vec3i size) {
  return {size.z, size.y, size.x};
}

Json inputJson(const SparseReport& report) {
  Cloud all;
  std::size_t points = 0;
  for (const CloudPtr& frame : report.input->frames) {
    points += frame->points.size();
    all.finitePoints += frame->finitePoints;
    all.leftOut.add(frame->leftOut);
    all.coordinates.unit = frame->coordinates.unit;
    all.bounds.add(frame->fileBounds());
  }
  const Voxelised& voxels = report.voxels;
  Json json = extentJson(all);
  json.update({{"points", points},
               {"used", voxels.used},
               {"out_of_range", voxels.outOfRange},
               {"non_finite", voxels.nonFinite},
               {"frames", voxels.tensor->space.batches},
               {"shape", zyxJson(voxels.tensor->space.shape)},
               {"sites", voxels.tensor->size()},
               {"channels", voxels.tensor->channels()}});
  return json;
}

Json layerJson(const SparseReport& report, std::size_t index) {
  const SparseStep& step = report.job.steps[index];
  const LayerFacts& facts = report.facts->at(index);
  const Placement placement = report.placementAfter(index + 1);
  return {{"type", keyOf(step.type)},
          {"kernel", zyxJson(step.window.kernel)},
          {"stride", zyxJson(step.window.stride)},
          {"padding", zyxJson(step.window.padding)},
          {"dilation", zyxJson(step.window.dilation)},
          {"shape", zyxJson(step.out.shape)},
          {"channels", step.outChannels},
          {"sites", facts.sites},
          {"new_sites", facts.newSites},
          {"occupancy", facts.occupancy},
          {"pairs", facts.pairs},
          {"multiply_adds", facts.multiplyAdds},
          {"dense_multiply_adds", step.denseMultiplyAdds()},
          {"memory_bytes", facts.bytes},
          {"rule_book_of", step.type == LayerType::Relu ? Json() : Json(step.book + 1)},
          {"grows", facts.grows()},
          {"over_budget", report.overBudget(index)},
          {"first_centre", vectorJson(placement.first)},
          {"pitch", vectorJson(placement.pitch)}};
}

Json runJson(const SparseReport& report, std::size_t side) {
  const SparseRun& run = *report.run(side);
  Json json = Json::object();
  if (report.sides[side].side.isFile()) json["file"] = report.request.saved.features;
  for (const SparseTensorPtr& output : run.outputs) {
    if (output) json["voxels"] = output->size();
  }
  for (const LayerTimes& times : run.layerTimes) {
    Json& layer = json["layers"].emplace_back(Json{{"compute_ms", timesJson(times.compute)}});
    if (times.book) layer["rule_book_ms"] = timesJson(*times.book);
  }
  return json;
}

Json toJson(const SparseDifference& d, std::size_t layer) {
  return {{"layer", layer + 1},
          {"matched", d.matched},
          {"only_in_a", d.onlyInA},
          {"only_in_b", d.onlyInB},
          {"non_finite_mismatches", d.nonFiniteMismatches},
          {"max_abs", d.largest},
          {"mean_abs", d.mean},
          {"relative", d.relative}};
}

Json toJson(const OccupancySweep& sweep) {
  const auto crossover = [&](bool withBook) {
    const std::optional<double> at = sweep.crossover(withBook);
    return at ? Json(*at) : Json();
  };
  Json json{{"backend", sweep.backend},     {"rival", sweep.rival},
            {"method", sweep.method()},     {"verdict", sweep.verdict()},
            {"occupancy", crossover(true)}, {"occupancy_with_book_reused", crossover(false)}};
  for (const OccupancySweep::Point& p : sweep.points)
    json["points"].push_back(
        {{"occupancy", p.occupancy}, {"rule_book", p.book}, {"sparse", p.sparse}, {"dense", p.dense}});
  return json;
}

}  // namespace

std::string sparseJson(const SparseReport& report) {
  Json json = commonJson(report.machine, inputJson(report), report.input->loadMs, report.warnings());
  const VoxelGrid& grid = report.request.grid;
  json["parameters"] = {{"voxel", vectorJson(grid.voxel)},
                        {"range_min", vectorJson(grid.range.min)},
                        {"seed", report.request.net.seed}};
  json["parameters"].update(parametersJson(kSparseParameters, report.request));
  if (!report.input->given()) {
    json["parameters"]["range_max"] = vectorJson(grid.range.max);
    json["voxelise_ms"] = onceJson(report.voxels.ms);
  }
  for (std::size_t i = 0; i < report.layers(); ++i) json["layers"].push_back(layerJson(report, i));
  addSides(json, report, [&](std::size_t side) { return runJson(report, side); });
  if (const auto last = report.comparedLayer()) json["comparison"] = toJson(*report.difference(*last), *last);
  for (std::size_t i = 0; i < report.layers(); ++i) {
    if (const SparseDifference* d = report.difference(i))
      json["comparison"]["layers"].push_back(toJson(*d, i));
  }

  if (report.sweep) json["crossover"] = toJson(*report.sweep);

  return jsonText(json);
}

}  // namespace voxelscope
