#include "core/bench/normals_timing.hpp"

#include "core/bench/bandwidth.hpp"
#include "core/bench/passes.hpp"
#include "core/normals/workload.hpp"

namespace voxelscope {
namespace {

std::pair<Statistics, Transfer> fastestTotal(GpuPasses& gpu, const NormalsSettings& settings,
                                             const PassTimer& timer) {
  std::pair fastest(summarise({}), Transfer::PinnedCopies);
  for (const Transfer transfer : gpu.pinnedTransfers()) {
    const Statistics total = timer.times([&] { return gpu.totalMs(settings, transfer, timer.task); });
    if (fastest.first.count == 0 || total.median < fastest.first.median) fastest = {total, transfer};
  }
  return fastest;
}

Timings timeOnGpu(GpuPasses& gpu, const NormalsSettings& settings, const PassTimer& timer) {
  const auto [total, fastest] = fastestTotal(gpu, settings, timer);
  PassStatistics staged = timer.primedLaps([&] { return gpu.stages(settings, timer.task); });
  Timings timings{total, std::move(staged.stages), std::nullopt, std::move(staged.trace)};
  timings.gpu = {timer.times([&] { return gpu.deviceMs(settings, timer.task); }),
                 timer.times([&] { return gpu.totalMs(settings, Transfer::PageableCopies, timer.task); }),
                 timer.times([&] { return gpu.copiesMs(); }), fastest, gpu.route()};
  return timings;
}

}  // namespace

BackendSession::BackendSession(NormalsBackend backend, CloudPtr cloud, int threads)
    : m_backend(std::move(backend)),
      m_cloud(std::move(cloud)),
      m_threads(threadsUsed(m_backend.processor, threads)) {}

NormalsRun BackendSession::compute(const NormalsSettings& settings, const Task& task) {
  validate(settings);
  requireTimely(m_backend, m_threads, *m_cloud, settings);
  task.report("Running " + m_backend.name, 0);
  const Stopwatch watch;
  if (!m_runner) m_runner = m_backend.prepare(m_cloud, m_threads);
  m_runner->run(settings, task);
  const double firstCallMs = watch.ms();
  NormalsResultPtr result = m_runner->result(task);
  m_voxels = result->voxels.size();
  return {m_backend.name, m_threads, std::move(result), firstCallMs, std::nullopt};
}

Timings BackendSession::time(const NormalsSettings& settings, const Repetition& repetition,
                             const Task& task) {
  if (!m_runner) compute(settings, task);
  const PassTimer timer{m_backend.name, repetition, task};
  GpuPasses* gpu = m_runner->gpuPasses();
  Timings timings = gpu != nullptr ? timeOnGpu(*gpu, settings, timer)
                                   : timer.timings([&] { return m_runner->run(settings, task); }, nullptr);
  const Traffic traffic{static_cast<double>(m_cloud->points.size() * sizeof(Vec3f)),
                        static_cast<double>(m_voxels * sizeof(Voxel))};
  addBandwidths(timings, traffic, gpu, m_threads, repetition, task);
  return timings;
}

Statistics BackendSession::timeTotal(const NormalsSettings& settings, const Repetition& repetition,
                                     const Task& task) {
  GpuPasses* gpu = m_runner ? m_runner->gpuPasses() : nullptr;
  if (gpu == nullptr) return time(settings, repetition, task).total;
  return fastestTotal(*gpu, settings, {m_backend.name, repetition, task}).first;
}

std::vector<Speedup> speedups(const NormalsRun& a, const NormalsRun& b) {
  for (const NormalsRun* run : {&a, &b}) {
    if (run->result && run->result->settings.keepsPoints) return {};
  }
  if (!a.timings || !b.timings) return {};
  return speedupsBetween({a.backend, *a.timings}, {b.backend, *b.timings});
}

}  // namespace voxelscope
