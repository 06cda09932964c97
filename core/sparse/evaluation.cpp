#include "core/sparse/explain/explain.hpp"
#include "core/sparse/explain/mistakes.hpp"
#include "core/sparse/saved_layers.hpp"
#include "core/sparse/traits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

NamedTensor readFile(SparseReport& report, const std::string& path) {
  std::vector<std::string> said;
  const TensorPtr tensor = report.files.get(
      path, "", [&](auto& warnings) { return report.files.readTensor(path, warnings); }, said);
  // Each layout that is tried reads it again.
  std::ranges::copy_if(said, std::back_inserter(report.fileWarnings), [&](const std::string& each) {
    return std::ranges::count(report.fileWarnings, each) == 0;
  });
  return {path, tensor};
}

SparseTensorPtr givenTensor(const SparseReport& report) {
  const SparseInput& input = *report.input;
  SparseTensorPtr tensor;
  const std::string failure = refusalOf([&] {
    tensor = joinTensor({spaceAround(*input.sites).batches, report.request.shape}, input.sites,
                        input.indicesPath, input.features);
  });
  if (!tensor) throw Error("the input of " + layerName(0, report.request.net.layers.at(0)) + ": " + failure);
  return tensor;
}

/// Voxels are kept from one net to the next, so this goes by the range and not by their present space.
void setDepth(SparseReport& report) {
  const SparseRequest& request = report.request;
  SparseTensor tensor = *report.voxels.tensor;
  const int inRange = request.grid.shape().z;
  const int asked = std::min(inRange + request.net.extraZ, kMostCellsAlong);
  // A net that asks for empty layers has a grid of its own in mind, and a shallow scan should still run.
  const int depth = request.net.extraZ > 0 ? std::max(asked, leastDepth(request.net)) : asked;
  if (depth > asked)
    report.fileWarnings.push_back(
        fmt::format("The net needs {} cells along z, and the range has {}. Empty ones were added on top.",
                    depth, inRange));
  if (std::exchange(tensor.space.shape.z, depth) != depth)
    report.voxels.tensor = std::make_shared<const SparseTensor>(tensor);
}

SparseTensorPtr savedTensor(SparseReport& report, std::size_t layer) {
  const SavedOutput& saved = report.request.saved;
  const SparseStep& step = report.job.steps[layer];
  const NamedTensor features = readFile(report, saved.features);
  if (!saved.indices.empty())
    return joinTensor(step.out, sitesOf(readFile(report, saved.indices)), saved.indices, features);
  if (features.tensor->shape.size() > 2) return sparsify(features, *report.tensorAfter(layer + 1));
  if (step.outLevel > 0 || !report.input->given())
    throw Error(saved.features + ": its rows could be in any order, so its indices are needed too");
  return joinTensor(step.out, report.input->sites, report.input->indicesPath, features);
}

}  // namespace

void SparseTraits::prepare(Report& report, const How& how) {
  const SparseInput& input = *report.input;
  requireAllWeightsOrNone(report.request.net);
  if (!report.voxels.tensor)
    report.voxels = input.given()
                        ? Voxelised{givenTensor(report)}
                        : voxelise(input.frames, report.request.grid, report.request.voxelRules(), how.task);
  if (!input.given()) setDepth(report);
  report.checkpoint = loadCheckpoint(report.request.net, report.checkpoint, how.task);
  if (report.checkpoint && !report.checkpoint->unused.empty())
    report.fileWarnings.push_back(report.checkpoint->warning(report.request.net.checkpoint));
  report.job = planJob(
      report.voxels.tensor, report.request.net,
      [&](const std::string& path) { return readFile(report, path).tensor; }, report.checkpoint);
  if (const SparseRequest& request = report.request; request.backward)
    report.job.backward = {request.gradient.empty() ? nullptr : readFile(report, request.gradient).tensor,
                           request.gradient, request.lossScale};
}

SparseRun SparseTraits::read(Report& report, std::size_t, const How& how) {
  const SavedOutput& saved = report.request.saved;
  const std::size_t layer = saved.layer.value_or(report.layers() - 1);
  if (layer >= report.layers())
    throw Error(fmt::format("{}: it is for layer {}, and the net has {}", saved.features, layer + 1,
                            report.layers()));
  if (report.run(0) == nullptr) throw Error(saved.features + ": side A gave nothing to match it with");
  if (saved.hasManyLayers()) return readSavedLayers(report, how.task);
  const SparseStep& step = report.job.steps[layer];
  SparseRun run{{std::string(kFileSide)}, std::vector<SparseTensorPtr>(report.layers())};
  const std::string failure = refusalOf([&] {
    run.outputs[layer] = savedTensor(report, layer);
    if (run.outputs[layer]->channels() != step.outChannels)
      throw Error(fmt::format("{}: it has {} channels, and the layer {}", saved.features,
                              run.outputs[layer]->channels(), step.outChannels));
  });
  if (!failure.empty()) throw Error("side B for " + layerName(layer, step) + ": " + failure);
  return run;
}

SparseJob SparseTraits::jobOf(const Report& report, std::size_t side, const How& how) {
  const SparseBackend& backend = how.backends.require(report.sides[side].side.name);
  const double mostUnasked = backend.onGpu() ? 2e13 : 2e10 * how.threads;
  if (const double work = report.job.denseMultiplyAdds(); side > 1 && backend.dense() && work > mostUnasked)
    throw Declined(
        fmt::format("its {:.2g} multiply-adds would take long. Choose it as a side to run it", work));
  SparseJob job = report.job;
  if (side == 0 && job.backward && !backend.goesBackward())
    throw Declined("it has no backward pass. Use cuda, cuda-fp16, cpu or reference");
  if (side > 1 || !backend.goesBackward()) job.backward.reset();
  if (job.backward) job.backward->inHalves = backend.half();
  if (side == 1) plantMistake(job, report.request);
  return job;
}

void SparseTraits::finish(Report& report, const How& how) {
  if (report.comparedLayer() && !how.repetition.answerAlone) report.diagnosis = diagnose(report, how.task);
}

}  // namespace voxelscope
