#include "core/sparse/report/report.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace voxelscope {
namespace {

std::string whyNoInput(const SparseReport& report) {
  if (report.input->given()) return "the indices have no rows";
  if (report.voxels.outOfRange == 0) return "the input has no finite points";
  return "all " + formatCount(report.voxels.outOfRange, "point") + " lie outside the range";
}

std::size_t framesIn(const SparseTensor& tensor) {
  std::vector<bool> used(tensor.space.batches);
  for (const Site site : *tensor.sites) used[site.batch] = true;
  return std::count(used.begin(), used.end(), true);
}

bool allFinite(const SparseTensor& tensor) {
  return std::ranges::all_of(tensor.features->values, [](float value) { return std::isfinite(value); });
}

/// Looks for the first layer only if the last one shows that there is one.
void warnOfLayers(const SparseReport& report, std::vector<std::string>& all) {
  const auto firstWhere = [&](const auto& holds) -> std::string {
    if (!holds(*report.tensorAfter(report.layers()))) return {};
    std::size_t layer = 0;
    while (!holds(*report.tensorAfter(layer + 1))) ++layer;
    return layerName(layer, report.job.steps[layer]);
  };
  if (const std::string layer = firstWhere([](const SparseTensor& t) { return t.size() == 0; });
      !layer.empty())
    all.push_back("The result is empty: no window of " + layer +
                  " covers an active site. Check its kernel, stride and padding.");
  if (const std::string layer = firstWhere(std::not_fn(allFinite)); !layer.empty())
    all.push_back("The output holds NaN or infinity, from " + layer + " on." +
                  (keepsHalves(report.sides[0].side.name) ? " float16 ends at 65,504." : ""));
  std::vector<std::string> over;
  for (std::size_t i = 0; i < report.layers(); ++i) {
    if (report.overBudget(i)) over.push_back(std::to_string(i + 1));
  }
  if (!over.empty())
    all.push_back(fmt::format("Over the budget of {} a frame: {} {}.",
                              formatCount(report.request.siteBudget, "site"),
                              over.size() == 1 ? "layer" : "layers", joined(over, ", ")));
}

}  // namespace

Side sparseSide(const std::string& name) {
  return {name == kFileSide ? Side::Kind::File : Side::Kind::Backend, name};
}

SparseReport SparseReport::blank(Machine machine, SparseInputPtr input, SparseRequest request,
                                 TensorFiles files) {
  files.keepOnly(request.files());
  SparseReport report{{std::move(machine)}, std::move(input), std::move(request), std::move(files)};
  for (const std::string& name : report.request.sides) report.add(sparseSide(name));
  return report;
}

std::string SparseReport::label(std::size_t side) const {
  return sides.at(side).side.isFile()
             ? Side::named(std::filesystem::path(request.saved.features + "/").parent_path()).shortName()
             : sides[side].side.name +
                   (side == 1 && request.planted != PlantedMistake::None ? " with a mistake" : "");
}

const SparseTensorPtr& SparseReport::tensorAfter(std::size_t count) const {
  return count == 0 ? voxels.tensor : run(0)->outputs.at(count - 1);
}

Placement SparseReport::placementAfter(std::size_t count) const {
  if (count == 0) return Placement::of(request.grid);
  const SparseStep& step = job.steps.at(count - 1);
  return step.type == LayerType::Inverse ? placementAfter(job.steps[step.other - 1].from)
                                         : placementAfter(step.from).after(step.window);
}

const SparseDifference* SparseReport::difference(std::size_t layer) const {
  return layer < differences.size() ? differences[layer].get() : nullptr;
}

std::optional<std::size_t> SparseReport::comparedLayer() const {
  for (std::size_t layer = differences.size(); layer > 0; --layer) {
    if (differences[layer - 1]) return layer - 1;
  }
  return std::nullopt;
}

bool SparseReport::overBudget(std::size_t layer) const {
  return facts && request.siteBudget > 0 && facts->at(layer).sitesInFullestFrame > request.siteBudget;
}

std::optional<std::size_t> SparseReport::firstBadLayer() const {
  for (std::size_t layer = 0; layer < differences.size(); ++layer) {
    if (differences[layer] && differences[layer]->error() > request.tolerance) return layer;
  }
  return std::nullopt;
}

std::size_t SparseReport::foldedInto(std::size_t layer) const {
  const std::vector<Operation> schedule = scheduleOf(job, Watched::Result);
  return std::ranges::lower_bound(schedule, layer, {}, &Operation::last)->step;
}

const BackwardRun* SparseReport::backward(std::size_t side) const {
  const SparseRun* own = run(side);
  return own != nullptr && own->backward ? &*own->backward : nullptr;
}

const BackwardRun* SparseReport::exactBackward() const {
  const bool fromB =
      keepsHalves(sides[0].side.name) && backward(1) != nullptr && request.planted == PlantedMistake::None;
  return backward(fromB ? 1 : 0);
}

TrainingMemory SparseReport::memoryToTrain() const {
  return trainingMemory(job, *facts, keepsHalves(sides[0].side.name) ? 2 : sizeof(float));
}

void SparseReport::findFacts(const Task& task) {
  if (run(0) != nullptr)
    facts = std::make_shared<const std::vector<LayerFacts>>(factsOf(job, run(0)->outputs, task));
}

void SparseReport::compare() {
  if (run(0) == nullptr || run(1) == nullptr) return;
  differences.resize(layers());
  parallelFor(layers(), [this](std::size_t i) {
    if (const SparseTensorPtr& b = run(1)->outputs[i])
      differences[i] = std::make_shared<const SparseDifference>(compareTensors(*run(0)->outputs[i], *b));
  });
}

std::vector<std::string> SparseReport::warnings() const {
  std::vector<std::string> all = input->warnings;
  for (const auto* more : {&voxels.warnings, &fileWarnings})
    all.insert(all.end(), more->begin(), more->end());
  std::ranges::copy(refusals(), std::back_inserter(all));
  if (!voxels.tensor) return all;
  if (voxels.tensor->size() == 0) {
    all.push_back("The result is empty: " + whyNoInput(*this) + ".");
    return all;
  }
  if (const std::size_t inRange = voxels.used + voxels.overPointCap + voxels.overVoxelCap;
      voxels.outOfRange > inRange)
    all.push_back(fmt::format("Only {} of {} lie within the range.", formatCount(inRange),
                              formatCount(inRange + voxels.outOfRange, "finite point")));
  if (const std::size_t frames = voxels.tensor->space.batches;
      input->given() && 2 * framesIn(*voxels.tensor) < frames)
    all.push_back(
        fmt::format("{}: its batch indices run to {}, and most of those frames are empty. Its columns must "
                    "be (batch, z, y, x).",
                    input->indicesPath, frames - 1));
  if (input->given() && !allFinite(*voxels.tensor))
    all.push_back(input->features.path + ": it holds NaN or infinity.");
  if (input->given() && request.voxelRules() != VoxelRules())
    all.emplace_back(
        "Given indices and features are used as they are, with no caps and no choice of fields.");
  if (backward(0) != nullptr && !std::isfinite(backward(0)->range().largest))
    all.push_back(std::string("The gradients hold NaN or infinity.") +
                  (keepsHalves(sides[0].side.name) ? " Lower the loss scale." : ""));
  if (run(0) != nullptr) warnOfLayers(*this, all);
  return all;
}

}  // namespace voxelscope
