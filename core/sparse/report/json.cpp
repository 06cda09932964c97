#include "core/sparse/report/json.hpp"

#include "core/report/json_parts.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/training_text.hpp"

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
               {"over_point_cap", voxels.overPointCap},
               {"over_voxel_cap", voxels.overVoxelCap},
               {"dropped_voxels", voxels.droppedVoxels},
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
          {"name", report.request.net.labelOf(index)},
          {"inputs", step.operands()},
          {"folded_into", report.foldedInto(index) != index ? Json(report.foldedInto(index) + 1) : Json()},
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
          {"rule_book_of", hasTaps(step.type) ? Json(step.book + 1) : Json()},
          {"grows", facts.grows},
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

Json comparisonJson(const SparseReport& report, std::size_t last) {
  const SparseDiagnosis diagnosis = report.diagnosis.value_or(SparseDiagnosis());
  const std::optional<std::size_t> first = report.firstBadLayer();
  Json json = toJson(*report.difference(last), last);
  json.update({{"first_bad_layer", first ? Json(*first + 1) : Json()},
               {"first_bad_name", first ? Json(report.request.net.labelOf(*first)) : Json()},
               {"diagnosis", causesJson(diagnosis.causes)}});
  for (std::size_t i = 0; i < report.layers(); ++i) {
    if (report.difference(i) == nullptr) continue;
    Json& layer = json["layers"].emplace_back(toJson(*report.difference(i), i));
    layer["name"] = report.request.net.labelOf(i);
    if (const std::optional<double> alone = i < diagnosis.alone.size() ? diagnosis.alone[i] : std::nullopt)
      layer.update({{"alone_relative", *alone}, {"alone_agrees", *alone <= report.request.tolerance}});
  }
  return json;
}

Json toJson(const HalfRange& range) {
  return {{"non_zero", range.nonZero},
          {"underflows", range.underflows},
          {"overflows", range.overflows},
          {"largest", range.largest}};
}

Json backwardJson(const SparseReport& report) {
  const TrainingMemory memory = report.memoryToTrain();
  const BackwardRun& exact = *report.exactBackward();
  const std::optional<double> most = exact.largestScale();
  Json json{
      {"float16", toJson(exact.range())},
      {"largest_loss_scale", most ? Json(*most) : Json()},
      {"training_bytes", memory.ofSites + memory.fixed},
      {"batch_sites", static_cast<std::uint64_t>(memory.sitesWithin(1e9 * report.request.cardGigabytes))}};
  if (const auto error = gradientError(report)) json["relative"] = error->second;
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const LayerGradient& own = report.backward(0)->layers[i];
    Json& layer = json["layers"].emplace_back(Json{{"kept_bytes", memory.layers[i].kept},
                                                   {"gradient_bytes", memory.layers[i].gradients},
                                                   {"output", toJson(exact.layers[i].ofOutput)},
                                                   {"weights", toJson(exact.layers[i].ofParameters)}});
    for (const auto& [key, ms] : {std::pair("forward_ms", own.forward),
                                  {"backward_ms", own.backward},
                                  {"rule_book_ms", own.book.value_or(Statistics())}}) {
      if (ms.count > 0) layer[key] = timesJson(ms);
    }
  }
  return json;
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
    json["parameters"]["effective_range_max"] = vectorJson(grid.effectiveRange().max);
    json["voxelise_ms"] = onceJson(report.voxels.ms);
  }
  for (std::size_t i = 0; i < report.layers(); ++i) json["layers"].push_back(layerJson(report, i));
  addSides(json, report, [&](std::size_t side) { return runJson(report, side); });
  if (const auto last = report.comparedLayer()) json["comparison"] = comparisonJson(report, *last);
  if (const CheckpointPtr& taken = report.checkpoint)
    json["checkpoint"] = {{"file", report.request.net.checkpoint},
                          {"prefix", taken->prefix},
                          {"layout", choiceOf(report.job.layout).key},
                          {"used", taken->entries.size()},
                          {"unused", taken->unused}};
  if (report.backward(0) != nullptr) json["backward"] = backwardJson(report);
  if (report.sweep) json["crossover"] = toJson(*report.sweep);

  return jsonText(json);
}

}  // namespace voxelscope
