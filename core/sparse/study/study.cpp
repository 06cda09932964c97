#include "core/sparse/study/schema.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {
namespace {

void require(bool condition, const std::string& what) {
  archive::Reader::require(condition, what);
}

/// From the study's own copies of the weights, whatever their files hold now.
void planAgain(SparseReport& report) {
  const auto& files = report.files.entries;
  report.job = planJob(
      report.voxels.tensor, report.request.net,
      [&](const std::string& path) {
        const auto entry = std::ranges::find(files, path, &TensorFiles::Entry::path);
        require(entry != files.end(), "a layer's weights");
        return entry->tensor;
      },
      report.checkpoint);
}

void checkBackward(const BackwardRun& backward, const SparseRun& run, const SparseJob& job) {
  require(backward.layers.size() == job.steps.size() && backward.ofInput->shape == job.input->features->shape,
          "a backward pass");
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const SparseStep& step = job.steps[i];
    const auto fits = [](const TensorPtr& tensor, const std::vector<std::size_t>& shape) {
      return !tensor || tensor->shape == shape;
    };
    const LayerGradient& layer = backward.layers[i];
    require(
        run.outputs[i] && fits(layer.sizes, {run.outputs[i]->size()}) &&
            fits(layer.parameters[0], step.weights ? step.weights->shape : std::vector{step.outChannels}) &&
            fits(layer.parameters[1], {step.outChannels}),
        "a layer's gradients");
  }
}

void checkRun(const SparseRun& run, const SparseJob& job, bool whole) {
  require(run.outputs.size() == job.steps.size() &&
              (run.layerTimes.empty() || run.layerTimes.size() == job.steps.size()),
          "a run");
  for (std::size_t i = 0; i < run.outputs.size(); ++i) {
    const SparseTensorPtr& output = run.outputs[i];
    require(output ? (!whole || output->space == job.steps[i].out) &&
                         output->channels() == job.steps[i].outChannels
                   : !whole,
            "a layer's output");
  }
  if (run.backward) checkBackward(*run.backward, run, job);
}

}  // namespace

void saveSparseStudy(const SparseStudy& study, const std::string& path, const Task& task) {
  archive::save(study, kSparseWorkspace, path, task);
}

SparseStudy loadSparseStudy(const std::string& path, const Task& task) {
  auto study = archive::load<SparseStudy>(kSparseWorkspace, path, task);
  const auto complete = [&](SparseReport& report) {
    const std::string failure = refusalOf([&] {
      if (report.voxels.tensor && report.inputRefusal.empty()) planAgain(report);
      require(!report.diagnosis || report.diagnosis->alone.empty() ||
                  report.diagnosis->alone.size() == report.layers(),
              "the diagnosis");
      for (std::size_t side = 0; side < report.sides.size(); ++side) {
        if (const SparseRun* run = report.run(side)) checkRun(*run, report.job, side == 0);
      }
    });
    if (!failure.empty()) throw Error(path + ": " + failure);
    report.findFacts(task);
    report.compare();
  };
  complete(study.report);
  completeHistory(study.history, complete);
  return study;
}

}  // namespace voxelscope
