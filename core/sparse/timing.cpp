#include "core/sparse/timing.hpp"

#include "core/timing/bandwidth.hpp"

namespace voxelscope {
namespace {

double bytesOf(const SparseTensor& tensor) {
  return static_cast<double>(tensor.size() * (sizeof(Site) + tensor.channels() * sizeof(float)));
}

}  // namespace

SparseSession::SparseSession(const SparseBackend& backend, const SparseJob& job, int threads,
                             const Task& task)
    : m_run{backend.name, threadsUsed(backend.processor, threads)} {
  task.report("Running " + backend.name, 0);
  const Stopwatch watch;
  m_runner = backend.prepare(job, threads);
  m_run.outputs = m_runner->outputs(task);
  m_run.firstCallMs = watch.ms();
  m_run.memoryBytes = m_runner->memoryBytes();
  m_traffic = {bytesOf(*job.input), bytesOf(*m_run.outputs.back())};
  // Layers on the same sites share one copy of them.
  SitesPtr sites = job.input->sites;
  for (SparseTensorPtr& output : m_run.outputs) {
    if (*output->sites != *sites) sites = output->sites;
    output = std::make_shared<const SparseTensor>(SparseTensor{output->space, sites, output->features});
  }
}

void SparseSession::time(const Repetition& repetition, const Task& task) {
  SparseGpuPasses* gpu = m_runner->gpuPasses();
  Timings timings =
      PassTimer{m_run.backend, repetition, task}.timings([&] { return m_runner->run(task); }, gpu);
  gpu != nullptr ? timeLayers(repetition, task) : takeLayerTimes(timings.stages);
  std::erase_if(timings.stages, [](const StageStatistics& stage) { return stage.name.starts_with('#'); });
  addBandwidths(timings, m_traffic, gpu, m_run.threads, repetition, task);
  m_run.timings = std::move(timings);
}

void SparseSession::timeLayers(const Repetition& repetition, const Task& task) {
  SparseGpuPasses* gpu = m_runner->gpuPasses();
  takeLayerTimes(PassTimer{m_run.backend, repetition, task}
                     .laps([&] { return gpu != nullptr ? gpu->layerStages() : m_runner->run(task); })
                     .stages);
}

void SparseSession::takeLayerTimes(const std::vector<StageStatistics>& stages) {
  m_run.layerTimes.assign(m_run.outputs.size(), {});
  for (std::size_t i = 0; i < m_run.layerTimes.size(); ++i) {
    for (const StageStatistics& stage : stages) {
      if (stage.name == layerStage(i, true)) m_run.layerTimes[i].book = stage.ms;
      if (stage.name == layerStage(i, false)) m_run.layerTimes[i].compute = stage.ms;
    }
  }
}

}  // namespace voxelscope
