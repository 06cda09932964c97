#include "core/sparse/traits.hpp"

namespace voxelscope {
namespace {

double bytesOf(const SparseTensor& tensor) {
  return static_cast<double>(tensor.size() * (sizeof(Site) + tensor.channels() * sizeof(float)));
}

std::vector<LayerTimes> layerTimesIn(const std::vector<StageStatistics>& stages, std::size_t layers) {
  std::vector<LayerTimes> times(layers);
  for (std::size_t i = 0; i < layers; ++i)
    times[i] = {timeOfPart(stages, i, LayerPart::Book),
                timeOfPart(stages, i, LayerPart::Forward).value_or(Statistics())};
  return times;
}

}  // namespace

std::vector<LayerTimes> timeLayers(SparseRunner& runner, std::size_t layers, const PassTimer& timer) {
  return layerTimesIn(timer.laps([&] { return runner.layerStages(timer.task()); }).stages, layers);
}

Lap SparseTraits::compute(Runner& runner, const Job& job, Run& run, const Task& task) {
  const Stopwatch watch;
  run.outputs = runner.outputs(task);
  // Layers on the same sites share one copy of them.
  std::vector<SitesPtr> byLevel{job.input->sites};
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    SparseTensorPtr& output = run.outputs[i];
    if (job.steps[i].outLevel == byLevel.size()) byLevel.push_back(output->sites);
    const SitesPtr& sites = byLevel[job.steps[i].outLevel];
    if (*output->sites == *sites)
      output = std::make_shared<const SparseTensor>(SparseTensor{output->space, sites, output->features});
  }
  const double ms = watch.ms();
  if (job.backward) run.backward = runBackward(runner, job, *run.outputs.back(), task);
  return {ms, {}};
}

Timings SparseTraits::time(Runner& runner, const Job& job, Run& run, const PassTimer& timer) {
  Timings timings = timer.timings([&] { return runner.run(timer.task()); });
  const std::size_t layers = job.steps.size();
  run.layerTimes = timings.gpu ? timeLayers(runner, layers, timer) : layerTimesIn(timings.stages, layers);
  std::erase_if(timings.stages, [](const StageStatistics& stage) { return stage.name.starts_with('#'); });
  if (run.backward) timeBackward(*run.backward, runner, job, *run.outputs.back(), timer);
  return timings;
}

Traffic SparseTraits::traffic(const Job& job, const Run& run) {
  return {bytesOf(*job.input), bytesOf(*run.outputs.back())};
}

}  // namespace voxelscope
